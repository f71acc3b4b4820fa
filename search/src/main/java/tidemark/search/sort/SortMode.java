package tidemark.search.sort;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import tidemark.core.json.JsonCursor;
import tidemark.core.mapping.NumericType;

/**
 * The {@code mode} of a sort, which picks one value for a document that has several. Each method may reorder the first
 * {@code count} values.
 */
enum SortMode {
    MIN,
    MAX,
    SUM,
    AVG,
    MEDIAN;

    /** Parses {@code mode}. The default is the minimum for an ascending sort and the maximum for a descending one. */
    static SortMode parse(JsonCursor options, boolean descending) {
        return options.oneOf("mode", descending ? MAX : MIN);
    }

    boolean picksAnExtreme() {
        return this == MIN || this == MAX;
    }

    /**
     * Picks among longs. Sums wrap around on overflow, and averages and medians are rounded through a double. That
     * matches Elasticsearch, whose values clients page with.
     */
    long pick(long[] values, int count) {
        Arrays.sort(values, 0, count);
        return switch (this) {
            case MIN -> values[0];
            case MAX -> values[count - 1];
            case SUM -> Arrays.stream(values, 0, count).sum();
            case AVG -> count == 1 ? values[0] : Math.round((double) SUM.pick(values, count) / count);
            case MEDIAN ->
                count % 2 == 1
                        ? values[count / 2]
                        : Math.round(((double) values[count / 2 - 1] + (double) values[count / 2]) / 2);
        };
    }

    /** Picks among values, of which there must be at least one. */
    SortValue pick(List<SortValue> values) {
        values.sort(SortValue::compare);
        int count = values.size();
        return switch (this) {
            case MIN -> values.getFirst();
            case MAX -> values.getLast();
            case SUM -> quotient(values, 1);
            case AVG -> quotient(values, count);
            case MEDIAN -> AVG.pick(values.subList((count - 1) / 2, count / 2 + 1));
        };
    }

    private static SortValue quotient(List<SortValue> addends, int divisor) {
        BigDecimal sum = addends.stream().map(SortValue::decimal).reduce(BigDecimal.ZERO, BigDecimal::add);
        BigDecimal quotient =
                sum.divide(BigDecimal.valueOf(divisor), Math.max(sum.scale(), 0) + 1, RoundingMode.HALF_EVEN);
        return NumericType.isLarge(quotient.doubleValue())
                ? SortValue.of(quotient)
                : new SortValue.Real(sum.doubleValue() / divisor);
    }

    double pick(double[] values, int count) {
        Arrays.sort(values, 0, count);
        return switch (this) {
            case MIN -> values[0];
            case MAX -> values[count - 1];
            case SUM -> Arrays.stream(values, 0, count).reduce(0, Double::sum);
            case AVG -> SUM.pick(values, count) / count;
            case MEDIAN -> count % 2 == 1 ? values[count / 2] : (values[count / 2 - 1] + values[count / 2]) / 2;
        };
    }
}
