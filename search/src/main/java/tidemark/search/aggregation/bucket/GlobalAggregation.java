package tidemark.search.aggregation.bucket;

import java.io.IOException;
import java.util.function.IntPredicate;
import org.apache.lucene.index.LeafReaderContext;
import tidemark.core.error.ErrorType;
import tidemark.search.aggregation.tree.Aggregation;
import tidemark.search.aggregation.tree.AggregationContext;
import tidemark.search.aggregation.tree.AggregationDefinition;
import tidemark.search.aggregation.tree.Aggregator;
import tidemark.search.aggregation.tree.LeafAggregator;
import tidemark.search.aggregation.tree.PartialResult;

/** {@code global}: every document that the search could have matched, whatever its query. */
public record GlobalAggregation(boolean needsScores) implements SingleBucketAggregation.Selection {

    public static Aggregation parse(AggregationDefinition definition) {
        definition.options().allowing();
        if (!definition.ancestors().isEmpty()) {
            throw ErrorType.AGGREGATION_EXECUTION.exception("Aggregation [" + definition.name()
                    + "] cannot be a sub-aggregation: global aggregations can only be defined as top level"
                    + " aggregations");
        }
        return SingleBucketAggregation.of(
                definition, new GlobalAggregation(definition.inner().needsScores()));
    }

    @Override
    public AggregationContext inside(AggregationContext shard) {
        return shard.beyondQuery();
    }

    @Override
    public Aggregator open(AggregationContext shard, Aggregator bucket) {
        return new Aggregator() {
            @Override
            public LeafAggregator leaf(LeafReaderContext leaf) {
                return LeafAggregator.IDLE;
            }

            @Override
            public PartialResult finish(IntPredicate wanted) throws IOException {
                return shard.aggregateAllAtThisLevel(bucket, needsScores);
            }
        };
    }
}
