package tidemark.search.aggregation.values;

import com.google.common.primitives.Longs;
import java.util.Comparator;
import tidemark.core.json.JsonCursor;
import tidemark.core.mapping.NumericType;
import tidemark.search.sort.SortValue;

/** Values as they travel from a shard, whose codes mean nothing elsewhere. They are the values that sorts compare. */
public final class BucketKeys {
    public static final Comparator<SortValue> ORDER = SortValue::compare;

    private BucketKeys() {}

    /** A number in a request, whole if it was written so. */
    public static SortValue ofNumber(JsonCursor number) {
        Long whole = Longs.tryParse(number.string());
        return SortValue.of(whole == null ? NumericType.parseExact(number.string()) : whole);
    }

    public static double asDouble(SortValue number) {
        return number.number().doubleValue();
    }

    /** Milliseconds since 1970, from either kind of number. */
    public static long asLong(SortValue number) {
        return number instanceof SortValue.Whole whole ? whole.value() : (long) asDouble(number);
    }

    /** Roughly what it takes on the heap. */
    public static long weight(SortValue key) {
        return switch (key) {
            case SortValue.Bytes bytes -> 48 + bytes.value().length;
            case SortValue.Decimal large -> 128 + large.value().precision();
            default -> 32;
        };
    }
}
