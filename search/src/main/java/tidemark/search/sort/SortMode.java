package tidemark.search.sort;

import java.util.Arrays;
import tidemark.core.json.JsonCursor;

/** Which value stands for a document that has several. Each method may reorder the first {@code count} values. */
enum SortMode {
    MIN,
    MAX,
    SUM,
    AVG,
    MEDIAN;

    /** Unless told otherwise, a document is ranked by the value that puts it first. */
    static SortMode parse(JsonCursor options, boolean descending) {
        return options.oneOf("mode", descending ? MAX : MIN);
    }

    boolean picksAnExtreme() {
        return this == MIN || this == MAX;
    }

    /** Sums wrap around, and halves round as doubles do, because clients page with Elasticsearch's values. */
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
