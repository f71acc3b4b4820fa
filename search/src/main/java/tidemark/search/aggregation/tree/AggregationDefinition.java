package tidemark.search.aggregation.tree;

import java.util.List;
import tidemark.core.error.ErrorType;
import tidemark.core.json.JsonCursor;

/**
 * An aggregation as the request wrote it.
 *
 * @param options the object under its type
 * @param inner the aggregations inside it
 * @param ancestors the types of those around it, outermost first
 */
public record AggregationDefinition(String name, JsonCursor options, NamedAggregations inner, List<String> ancestors) {

    public String type() {
        return options.name();
    }

    /** For metrics, which have no buckets to put anything in. */
    public void refuseInner() {
        if (!inner.isEmpty()) {
            throw ErrorType.AGGREGATION_INITIALIZATION.exception(
                    "Aggregator [" + name + "] of type [" + type() + "] cannot accept sub-aggregations");
        }
    }

    /** Refuses a number that is too small. */
    public void requireAtLeast(String option, Number value, int least) {
        if (!(value.doubleValue() >= least)) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("[" + option + "] must be greater than or equal to " + least
                    + ". Found [" + value + "] in [" + name + "]");
        }
    }
}
