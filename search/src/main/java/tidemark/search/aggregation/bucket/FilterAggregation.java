package tidemark.search.aggregation.bucket;

import java.io.IOException;
import org.apache.lucene.search.Weight;
import tidemark.search.aggregation.tree.Aggregation;
import tidemark.search.aggregation.tree.AggregationContext;
import tidemark.search.aggregation.tree.AggregationDefinition;
import tidemark.search.aggregation.tree.Aggregator;
import tidemark.search.query.Clause;
import tidemark.search.query.QueryDslParser;
import tidemark.search.query.lucene.MatchingDocs;

/** {@code filter}: the documents that match a query. */
public record FilterAggregation(Clause clause) implements SingleBucketAggregation.Selection {

    public static Aggregation parse(AggregationDefinition definition) {
        return SingleBucketAggregation.of(
                definition, new FilterAggregation(QueryDslParser.parse(definition.options())));
    }

    @Override
    public Aggregator open(AggregationContext shard, Aggregator bucket) throws IOException {
        Weight query = shard.filter(clause);
        return new FilteringAggregator(leaf -> new MatchingDocs(query, leaf)::get, bucket, shard.memory());
    }
}
