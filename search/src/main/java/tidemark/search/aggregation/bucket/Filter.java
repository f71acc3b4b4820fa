package tidemark.search.aggregation.bucket;

import java.io.IOException;
import org.apache.lucene.search.Weight;
import tidemark.search.aggregation.tree.Aggregation;
import tidemark.search.aggregation.tree.Aggregator;
import tidemark.search.aggregation.tree.Declaration;
import tidemark.search.aggregation.tree.ShardScope;
import tidemark.search.query.Clause;
import tidemark.search.query.Queries;
import tidemark.search.query.lucene.MatchingDocs;

/** {@code filter}: the documents that match a query. */
public record Filter(Clause clause) implements SingleBucket.Selection {

    public static Aggregation parse(Declaration declaration) {
        return SingleBucket.of(declaration, new Filter(Queries.parse(declaration.options())));
    }

    @Override
    public Aggregator open(ShardScope shard, Aggregator bucket) throws IOException {
        Weight query = shard.filter(clause);
        return new Sieve(leaf -> new MatchingDocs(query, leaf)::get, bucket);
    }
}
