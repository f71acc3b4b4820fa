package tidemark.search.aggregation.bucket;

import java.io.IOException;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.join.BitSetProducer;
import org.apache.lucene.util.BitSet;
import tidemark.core.error.ErrorType;
import tidemark.search.aggregation.tree.Aggregation;
import tidemark.search.aggregation.tree.AggregationContext;
import tidemark.search.aggregation.tree.AggregationDefinition;
import tidemark.search.aggregation.tree.Aggregator;
import tidemark.search.aggregation.tree.ArrayAllocator;
import tidemark.search.aggregation.tree.LeafAggregator;

/** {@code nested}: the objects under a nested path that belong to the documents in the parent bucket. */
public record NestedAggregation(String path) implements SingleBucketAggregation.Selection {

    public static Aggregation parse(AggregationDefinition definition) {
        return SingleBucketAggregation.of(
                definition,
                new NestedAggregation(
                        definition.options().allowing("path").required("path").string()));
    }

    @Override
    public AggregationContext inside(AggregationContext shard) {
        return shard.at(path);
    }

    @Override
    public Aggregator open(AggregationContext shard, Aggregator bucket) throws IOException {
        if (!shard.level().isEmpty() && !path.startsWith(shard.level() + ".")) {
            throw ErrorType.AGGREGATION_EXECUTION.exception("[nested] path [" + path + "] does not lie inside ["
                    + shard.level() + "]; go back with [reverse_nested] first");
        }
        BitSetProducer parents = shard.documentsAtThisLevel();
        BitSetProducer children = inside(shard).documentsAtThisLevel();
        return new SingleBucketAggregation.ForwardingAggregator(bucket) {
            @Override
            public LeafAggregator leaf(LeafReaderContext leaf) throws IOException {
                BitSet parentDocs = parents.getBitSet(leaf);
                BitSet childDocs = children.getBitSet(leaf);
                return parentDocs == null || childDocs == null
                        ? LeafAggregator.IDLE
                        : new ChildCollector(parentDocs, childDocs, bucket.leaf(leaf), shard.memory());
            }
        };
    }

    /**
     * Collects the children of a document once all its buckets are known, because the sub-aggregations must receive
     * them in doc ID order.
     */
    private static final class ChildCollector implements LeafAggregator {
        private final BitSet parents;
        private final BitSet children;
        private final LeafAggregator inside;
        private final ArrayAllocator memory;
        private int[] parentOrds = new int[0];
        private int waiting;
        private int parent;
        private float parentScore;

        ChildCollector(BitSet parents, BitSet children, LeafAggregator inside, ArrayAllocator memory) {
            this.parents = parents;
            this.children = children;
            this.inside = inside;
            this.memory = memory;
        }

        @Override
        public void collect(int doc, int parentOrd, float score) throws IOException {
            if (doc != parent) {
                passOnChildren();
                parent = doc;
            }
            parentScore = score;
            parentOrds = memory.ensureIndex(parentOrds, waiting);
            parentOrds[waiting++] = parentOrd;
        }

        @Override
        public void finish() throws IOException {
            passOnChildren();
            inside.finish();
        }

        /** Children are indexed just before their parent. */
        private void passOnChildren() throws IOException {
            int first = parent == 0 ? 0 : parents.prevSetBit(parent - 1) + 1;
            for (int child = first; child < parent; child++) {
                for (int i = 0; i < waiting && children.get(child); i++) {
                    inside.collect(child, parentOrds[i], parentScore);
                }
            }
            waiting = 0;
        }
    }
}
