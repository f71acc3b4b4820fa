package tidemark.search.aggregation.bucket;

import java.io.IOException;
import java.util.function.IntPredicate;
import org.apache.lucene.index.LeafReaderContext;
import tidemark.core.error.ErrorType;
import tidemark.search.aggregation.tree.Aggregation;
import tidemark.search.aggregation.tree.Aggregator;
import tidemark.search.aggregation.tree.Declaration;
import tidemark.search.aggregation.tree.LeafAggregator;
import tidemark.search.aggregation.tree.Partial;
import tidemark.search.aggregation.tree.ShardScope;

/** {@code global}: every document that the search could have matched, whatever its query. */
public record Global() implements SingleBucket.Selection {

    public static Aggregation parse(Declaration declaration) {
        declaration.options().allowing();
        if (!declaration.ancestors().isEmpty()) {
            throw ErrorType.AGGREGATION_EXECUTION.exception("Aggregation [" + declaration.name()
                    + "] cannot be a sub-aggregation: global aggregations can only be defined as top level"
                    + " aggregations");
        }
        return SingleBucket.of(declaration, new Global());
    }

    @Override
    public ShardScope inside(ShardScope shard) {
        return shard.beyondQuery();
    }

    @Override
    public Aggregator open(ShardScope shard, Aggregator bucket) {
        return new Aggregator() {
            @Override
            public LeafAggregator leaf(LeafReaderContext leaf) {
                return LeafAggregator.IDLE;
            }

            @Override
            public Partial finish(IntPredicate wanted) throws IOException {
                return shard.aggregateAllAtThisLevel(bucket);
            }
        };
    }
}
