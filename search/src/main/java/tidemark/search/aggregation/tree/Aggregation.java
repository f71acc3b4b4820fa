package tidemark.search.aggregation.tree;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.function.ToDoubleFunction;

/** One parsed aggregation, with those inside it. Immutable, and shared by the threads of all shards. */
public interface Aggregation {

    /** Resolves its fields on one shard, or refuses them. */
    Aggregator open(AggregationContext shard) throws IOException;

    /** Merges what the shards found for one enclosing bucket, and renders it. */
    Answer reduce(BucketPartials parts, ReduceContext reduction);

    /** Whether it reads scores itself, whatever the aggregations inside it do. */
    default boolean needsScores() {
        return false;
    }

    /** The number that a path ending in or leading through this aggregation stands for, to order buckets by. */
    default ToDoubleFunction<BucketPartials> sortValue(BucketOrderPath path) {
        throw path.invalid("Buckets can only be sorted by a metric, or by a path of single-bucket aggregations"
                + " that ends in one");
    }

    /** A rendered aggregation, and the type that {@code typed_keys} puts before its name, such as {@code sterms}. */
    record Answer(String type, ObjectNode body) {}
}
