package tidemark.search.sort;

import java.math.BigDecimal;
import java.util.Arrays;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;

/** A value that a document is sorted or grouped by, in a form that can be compared across shards and indices. */
public sealed interface SortValue {

    record Whole(long value) implements SortValue {}

    record Real(double value) implements SortValue {}

    /** A number that is too large for a double to hold exactly, and is not a long. It has no trailing zeros. */
    record Decimal(BigDecimal value) implements SortValue {}

    /** A keyword or an IP address. The array must not be modified. */
    record Bytes(byte[] value) implements SortValue {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Bytes bytes && Arrays.equals(value, bytes.value);
        }

        @Override
        public int hashCode() {
            return Arrays.hashCode(value);
        }

        @Override
        public String toString() {
            return Arrays.toString(value);
        }
    }

    /** A missing keyword. A missing number is represented by the largest or smallest value of its type instead. */
    record Absent() implements SortValue {}

    /** Converts the value of a Lucene comparator. */
    static SortValue of(@Nullable Object compared) {
        return switch (compared) {
            case null -> new Absent();
            case BytesRef bytes -> new Bytes(BytesRef.deepCopyOf(bytes).bytes);
            case Double real -> new Real(real);
            case Float real -> new Real(real);
            case BigDecimal large -> {
                long whole = large.longValue();
                yield large.compareTo(BigDecimal.valueOf(whole)) == 0
                        ? new Whole(whole)
                        : new Decimal(large.stripTrailingZeros());
            }
            default -> new Whole(((Number) compared).longValue());
        };
    }

    /**
     * Compares two present values in ascending order. They may be different kinds of number, because indices may map a
     * field differently.
     */
    static int compare(SortValue left, SortValue right) {
        return switch (left) {
            case Whole a when right instanceof Whole b -> Long.compare(a.value, b.value);
            case Real a when right instanceof Real b -> Double.compare(a.value, b.value);
            case Bytes a when right instanceof Bytes b -> Arrays.compareUnsigned(a.value, b.value);
            default -> {
                int rounded = Double.compare(
                        left.number().doubleValue() + 0.0, right.number().doubleValue() + 0.0);
                yield rounded != 0 ? rounded : left.decimal().compareTo(right.decimal());
            }
        };
    }

    /** Returns the number, or throws if this is not one. */
    default Number number() {
        return switch (this) {
            case Whole whole -> Long.valueOf(whole.value);
            case Real real -> Double.valueOf(real.value);
            case Decimal large -> large.value;
            default ->
                throw ErrorType.ILLEGAL_ARGUMENT.exception(
                        "Can't sort on a field that has incompatible sort types across indices: text and numbers");
        };
    }

    /** Returns the number as a decimal. It must be finite. */
    default BigDecimal decimal() {
        return switch (number()) {
            case BigDecimal large -> large;
            case Long whole -> BigDecimal.valueOf(whole);
            case Number real -> new BigDecimal(real.doubleValue());
        };
    }
}
