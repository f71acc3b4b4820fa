package tidemark.search.aggregation.values;

import com.google.common.primitives.Longs;
import java.util.Comparator;
import tidemark.core.json.JsonCursor;
import tidemark.core.mapping.NumericType;
import tidemark.search.aggregation.tree.TermHashes;
import tidemark.search.sort.SortValue;

/**
 * Helpers for bucket keys. Codes have meaning only on their own shard, so keys leave the shard as {@link SortValue}s.
 */
public final class BucketKeys {
    public static final Comparator<SortValue> ORDER = SortValue::compare;

    private BucketKeys() {}

    /** Converts a number from a request, keeping it an integer if it was written as one. */
    public static SortValue ofNumber(JsonCursor number) {
        Long whole = Longs.tryParse(number.string());
        return SortValue.of(whole == null ? NumericType.parseExact(number.string()) : whole);
    }

    public static double asDouble(SortValue number) {
        return number.number().doubleValue();
    }

    /** Converts an integer or floating-point key to a long, such as epoch milliseconds. */
    public static long asLong(SortValue number) {
        return number instanceof SortValue.Whole whole ? whole.value() : (long) asDouble(number);
    }

    /** Hashes a term, or a number of a floating-point field. */
    static long hash(SortValue key) {
        return switch (key) {
            case SortValue.Bytes term -> TermHashes.HASHER.hashBytesToLong(term.value());
            case SortValue.Whole whole
            when NumericType.isLarge((double) whole.value()) -> NumberCoding.WHOLE.hash(whole.value());
            case SortValue.Decimal large ->
                TermHashes.HASHER.hashCharsToLong(large.value().toString());
            default -> NumberCoding.REAL.hash(NumberCoding.codeOf(asDouble(key)));
        };
    }

    /** Estimates the heap that a key takes, in bytes. */
    public static long weight(SortValue key) {
        return switch (key) {
            case SortValue.Bytes bytes -> 48 + bytes.value().length;
            case SortValue.Decimal large -> 128 + large.value().precision();
            default -> 32;
        };
    }
}
