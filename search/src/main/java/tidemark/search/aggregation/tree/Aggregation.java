package tidemark.search.aggregation.tree;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.function.ToDoubleFunction;

/** One parsed aggregation with its sub-aggregations. It is immutable, and the threads of all shards share it. */
public interface Aggregation {

    /** Creates the aggregator for one shard, or throws if the shard's fields do not suit the aggregation. */
    Aggregator open(AggregationContext shard) throws IOException;

    /** Merges the shards' results for one parent bucket and renders them as JSON. */
    Answer reduce(BucketPartials parts, ReduceContext reduceContext);

    /** Whether this aggregation itself reads scores, regardless of its sub-aggregations. */
    default boolean needsScores() {
        return false;
    }

    /**
     * Returns a function that computes the value to order buckets by, for a path that ends at or passes through this
     * aggregation.
     */
    default ToDoubleFunction<BucketPartials> sortValue(BucketOrderPath path) {
        throw path.invalid("Buckets can only be sorted by a metric, or by a path of single-bucket aggregations"
                + " that ends in one");
    }

    /** A rendered aggregation, and the type that {@code typed_keys} puts before its name, such as {@code sterms}. */
    record Answer(String type, ObjectNode body) {}
}
