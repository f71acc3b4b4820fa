package tidemark.search.aggregation.bucket;

import java.io.IOException;
import tidemark.search.aggregation.tree.Aggregation;
import tidemark.search.aggregation.tree.Aggregator;
import tidemark.search.aggregation.tree.Declaration;
import tidemark.search.aggregation.tree.ShardScope;
import tidemark.search.aggregation.values.CodeReader;
import tidemark.search.aggregation.values.Column;
import tidemark.search.aggregation.values.ValueSource;

/** {@code missing}: the documents that have no value in a field. */
public record Missing(ValueSource source) implements SingleBucket.Selection {

    public static Aggregation parse(Declaration declaration) {
        return SingleBucket.of(declaration, new Missing(ValueSource.parse(declaration)));
    }

    @Override
    public Aggregator open(ShardScope shard, Aggregator bucket) throws IOException {
        Column column = source.anything(shard);
        return new Sieve(
                leaf -> {
                    CodeReader reader = column.reader(leaf);
                    return doc -> reader.read(doc) == 0;
                },
                bucket);
    }
}
