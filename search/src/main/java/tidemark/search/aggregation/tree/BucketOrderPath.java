package tidemark.search.aggregation.tree;

import com.google.common.base.Splitter;
import java.util.Comparator;
import java.util.List;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;

/**
 * The unresolved remainder of a bucket order path, such as {@code cheap>price.max} or {@code spread[99.9]}.
 *
 * @param whole the path as written, for errors
 * @param steps the aggregations still to pass through
 * @param metric the requested value of the last aggregation; empty if none is named
 */
public record BucketOrderPath(String whole, List<String> steps, String metric) {

    record Step(String name, BucketOrderPath rest) {}

    public static BucketOrderPath parse(String text) {
        return new BucketOrderPath(text, Splitter.on('>').trimResults().splitToList(text), "");
    }

    /** Returns the name of the requested metric value. The path must end at this aggregation. */
    public String finalMetric() {
        if (!steps.isEmpty()) {
            throw invalid("A metric aggregation has no sub-aggregation [" + steps.getFirst() + "]");
        }
        return metric;
    }

    /** Checks that the path ends here, at a metric with just one value. */
    public void requireSingleValue() {
        if (!finalMetric().isEmpty() && !metric.equals("value")) {
            throw invalid("A single-value metric aggregation has no [" + metric + "]");
        }
    }

    public TidemarkException invalid(String why) {
        return ErrorType.ILLEGAL_ARGUMENT.exception("Invalid aggregation order path [" + whole + "]. " + why);
    }

    /**
     * Resolves the next step. Both aggregation names and metric names may contain dots, so the existing names decide
     * where the last step is split.
     */
    Step step(List<String> names) {
        String next = steps.getFirst();
        if (names.contains(next)) {
            return new Step(next, new BucketOrderPath(whole, steps.subList(1, steps.size()), ""));
        }
        String name = names.stream()
                .filter(known -> steps.size() == 1)
                .filter(known -> next.startsWith(known + ".") || (next.startsWith(known + "[") && next.endsWith("]")))
                .max(Comparator.comparingInt(String::length))
                .orElseThrow(() -> invalid("Cannot find aggregation named [" + next + "]"));
        int end = next.charAt(name.length()) == '[' ? next.length() - 1 : next.length();
        return new Step(name, new BucketOrderPath(whole, List.of(), next.substring(name.length() + 1, end)));
    }
}
