package tidemark.search.aggregation.bucket;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;
import org.apache.lucene.index.LeafReaderContext;
import tidemark.core.json.Json;
import tidemark.search.aggregation.tree.Aggregation;
import tidemark.search.aggregation.tree.Aggregator;
import tidemark.search.aggregation.tree.Allocator;
import tidemark.search.aggregation.tree.Branches;
import tidemark.search.aggregation.tree.Declaration;
import tidemark.search.aggregation.tree.LeafAggregator;
import tidemark.search.aggregation.tree.OrderPath;
import tidemark.search.aggregation.tree.Partial;
import tidemark.search.aggregation.tree.Parts;
import tidemark.search.aggregation.tree.Reduction;
import tidemark.search.aggregation.tree.ShardScope;

/** An aggregation that makes one bucket within each enclosing one, out of the documents that a selection passes on. */
public record SingleBucket(String type, Selection selection, Branches inner) implements Aggregation {

    /** Decides which documents the bucket gets. */
    public interface Selection {
        /** The bucket takes the selected documents under the number of the enclosing one. */
        Aggregator open(ShardScope shard, Aggregator bucket) throws IOException;

        /** Where the aggregations inside the bucket stand. */
        default ShardScope inside(ShardScope shard) {
            return shard;
        }
    }

    /** Stands before a bucket and leaves the result to it. */
    abstract static class Gate implements Aggregator {
        final Aggregator bucket;

        Gate(Aggregator bucket) {
            this.bucket = bucket;
        }

        @Override
        public Partial finish(IntPredicate wanted) throws IOException {
            return bucket.finish(wanted);
        }
    }

    private record Counted(long[] counts, Partial inner) implements Partial {}

    static SingleBucket of(Declaration declaration, Selection selection) {
        return new SingleBucket(declaration.type(), selection, declaration.inner());
    }

    @Override
    public Aggregator open(ShardScope shard) throws IOException {
        return selection.open(shard, new Counter(inner.open(selection.inside(shard)), shard.memory()));
    }

    @Override
    public Answer reduce(Parts parts, Reduction reduction) {
        ObjectNode body = Json.object().put("doc_count", count(parts));
        inner.reduceInto(body, parts.within(Counted.class, Counted::inner), reduction);
        return new Answer(type, body);
    }

    @Override
    public ToDoubleFunction<Parts> sortValue(OrderPath path) {
        if (!path.steps().isEmpty()) {
            ToDoubleFunction<Parts> value = inner.sortValue(path);
            return parts -> value.applyAsDouble(parts.within(Counted.class, Counted::inner));
        }
        if (!List.of("", "doc_count", "_count").contains(path.metric())) {
            throw path.invalid("A single-bucket aggregation can only be ordered by its [doc_count]");
        }
        return parts -> (double) count(parts);
    }

    private static long count(Parts parts) {
        return parts.sum(Counted.class, Counted::counts);
    }

    private static final class Counter implements Aggregator {
        private final Aggregator inner;
        private final Allocator memory;
        private long[] counts = new long[0];

        Counter(Aggregator inner, Allocator memory) {
            this.inner = inner;
            this.memory = memory;
        }

        @Override
        public LeafAggregator leaf(LeafReaderContext leaf) throws IOException {
            LeafAggregator inside = inner.leaf(leaf);
            return new LeafAggregator.Feeding(inside) {
                @Override
                public void collect(int doc, int owner, float score) throws IOException {
                    counts = memory.reach(counts, owner);
                    counts[owner]++;
                    inside.collect(doc, owner, score);
                }
            };
        }

        @Override
        public Partial finish(IntPredicate wanted) throws IOException {
            return new Counted(counts, inner.finish(wanted));
        }
    }
}
