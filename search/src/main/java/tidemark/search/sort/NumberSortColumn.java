package tidemark.search.sort;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.primitives.Ints;
import java.time.Instant;
import org.apache.lucene.search.SortField;
import org.apache.lucene.search.SortedNumericSortField;
import org.jspecify.annotations.Nullable;
import tidemark.core.json.JsonCursor;
import tidemark.search.field.NumericFormat;

/**
 * Sorts by numbers, dates, booleans, distances or scores.
 *
 * @param format reads the values that arrive as text
 * @param formatted whether values are also shown in that format, rather than as numbers
 */
record NumberSortColumn(SortField field, Width width, NumericFormat format, boolean formatted) implements SortColumn {

    /** The class of the values that Lucene's comparator holds. */
    enum Width {
        INT,
        LONG,
        FLOAT,
        DOUBLE;

        static Width of(SortField field) {
            return valueOf(((SortedNumericSortField) field).getNumericType().name());
        }
    }

    /**
     * Converts a comparator's value. The extremes mean "missing", so they must stay the extremes when merged with an
     * index that maps the field as a long.
     */
    @Override
    public SortValue value(@Nullable Object compared) {
        return switch (compared) {
            case Integer whole when whole == Integer.MAX_VALUE -> new SortValue.Whole(Long.MAX_VALUE);
            case Integer whole when whole == Integer.MIN_VALUE -> new SortValue.Whole(Long.MIN_VALUE);
            case null, default -> SortValue.of(compared);
        };
    }

    @Override
    public Number compared(SortValue value) {
        return switch (width) {
            case INT -> Integer.valueOf(Ints.saturatedCast(whole(value)));
            case LONG -> Long.valueOf(whole(value));
            case FLOAT -> Float.valueOf((float) real(value));
            case DOUBLE -> Double.valueOf(real(value));
        };
    }

    @Override
    public void show(SortValue value, ArrayNode shown) {
        switch (compared(value)) {
            case Long date
            when formatted && !standsForMissing(date) ->
                shown.add(format.show(date.longValue()).toString());
            case Float real -> shown.add(real);
            case Double real -> shown.add(real);
            case Number whole -> shown.add(whole.longValue());
        }
    }

    @Override
    public SortValue read(JsonCursor shown, Instant now) {
        JsonNode node = shown.node();
        if (node.isIntegralNumber() && node.canConvertToLong() && (!formatted || standsForMissing(node.longValue()))) {
            return new SortValue.Whole(node.longValue());
        }
        // JavaScript reads the longs that stand for a missing value as doubles, which no longer fit a long.
        return SortValue.of(
                node.isNumber() && !formatted ? node.doubleValue() : format.read(shown.string(), now, false));
    }

    private static boolean standsForMissing(long value) {
        return value == Long.MAX_VALUE || value == Long.MIN_VALUE;
    }

    /**
     * Converts a value to a long. A fraction, from an index that maps the field differently, is rounded towards the
     * hits already seen.
     */
    private long whole(SortValue value) {
        if (value instanceof SortValue.Whole whole) {
            return whole.value();
        }
        return (long) (field.getReverse() ? Math.ceil(real(value)) : Math.floor(real(value)));
    }

    private static double real(SortValue value) {
        return value.number().doubleValue();
    }
}
