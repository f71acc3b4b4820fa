package tidemark.search.aggregation.metric;

import java.io.IOException;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;
import org.apache.lucene.index.LeafReaderContext;
import tidemark.core.json.Json;
import tidemark.search.aggregation.tree.Aggregation;
import tidemark.search.aggregation.tree.Aggregator;
import tidemark.search.aggregation.tree.Declaration;
import tidemark.search.aggregation.tree.LeafAggregator;
import tidemark.search.aggregation.tree.OrderPath;
import tidemark.search.aggregation.tree.Partial;
import tidemark.search.aggregation.tree.Parts;
import tidemark.search.aggregation.tree.Reduction;
import tidemark.search.aggregation.tree.ShardScope;
import tidemark.search.aggregation.values.CodeReader;
import tidemark.search.aggregation.values.Column;
import tidemark.search.aggregation.values.ValueSource;

/** {@code value_count}: how many values the documents of a bucket have in a field. */
public record ValueCount(ValueSource source) implements Aggregation {

    private record Counts(long[] counts) implements Partial {}

    public static ValueCount parse(Declaration declaration) {
        declaration.refuseInner();
        return new ValueCount(ValueSource.parse(declaration));
    }

    @Override
    public Aggregator open(ShardScope shard) throws IOException {
        Column column = source.anything(shard);
        return new Aggregator() {
            private long[] counts = new long[0];

            @Override
            public LeafAggregator leaf(LeafReaderContext leaf) throws IOException {
                CodeReader reader = column.reader(leaf);
                return (doc, owner, score) -> {
                    counts = shard.memory().reach(counts, owner);
                    counts[owner] += reader.read(doc);
                };
            }

            @Override
            public Partial finish(IntPredicate wanted) {
                return new Counts(counts);
            }
        };
    }

    @Override
    public Answer reduce(Parts parts, Reduction reduction) {
        return new Answer("value_count", Json.object().put("value", count(parts)));
    }

    @Override
    public ToDoubleFunction<Parts> sortValue(OrderPath path) {
        path.requireSingleValue();
        return parts -> (double) count(parts);
    }

    private static long count(Parts parts) {
        return parts.sum(Counts.class, Counts::counts);
    }
}
