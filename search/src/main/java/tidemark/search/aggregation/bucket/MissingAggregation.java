package tidemark.search.aggregation.bucket;

import java.io.IOException;
import tidemark.search.aggregation.tree.Aggregation;
import tidemark.search.aggregation.tree.AggregationContext;
import tidemark.search.aggregation.tree.AggregationDefinition;
import tidemark.search.aggregation.tree.Aggregator;
import tidemark.search.aggregation.values.CodeReader;
import tidemark.search.aggregation.values.ValueColumn;
import tidemark.search.aggregation.values.ValueSource;

/** {@code missing}: the documents that have no value in a field. */
public record MissingAggregation(ValueSource source) implements SingleBucketAggregation.Selection {

    public static Aggregation parse(AggregationDefinition definition) {
        return SingleBucketAggregation.of(definition, new MissingAggregation(ValueSource.parse(definition)));
    }

    @Override
    public Aggregator open(AggregationContext shard, Aggregator bucket) throws IOException {
        ValueColumn column = source.anything(shard);
        return new FilteringAggregator(
                leaf -> {
                    CodeReader reader = column.reader(leaf);
                    return doc -> reader.read(doc) == 0;
                },
                bucket,
                shard.memory());
    }
}
