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
import tidemark.search.aggregation.tree.LeafAggregator;

/**
 * {@code reverse_nested}: the root documents, or outer nested objects, that contain the objects in the parent bucket.
 *
 * @param path the nested path to return to; empty for the root documents
 */
public record ReverseNestedAggregation(String path) implements SingleBucketAggregation.Selection {

    public static Aggregation parse(AggregationDefinition definition) {
        if (!definition.ancestors().contains("nested")) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("Reverse nested aggregation [" + definition.name()
                    + "] can only be used inside a [nested] aggregation");
        }
        return SingleBucketAggregation.of(
                definition,
                new ReverseNestedAggregation(
                        definition.options().allowing("path").string("path", "")));
    }

    @Override
    public AggregationContext inside(AggregationContext shard) {
        return shard.at(path);
    }

    @Override
    public Aggregator open(AggregationContext shard, Aggregator bucket) throws IOException {
        if (!path.isEmpty() && !(shard.level() + ".").startsWith(path + ".")) {
            throw ErrorType.AGGREGATION_EXECUTION.exception(
                    "[reverse_nested] path [" + path + "] does not lie around [" + shard.level() + "]");
        }
        BitSetProducer parents = inside(shard).documentsAtThisLevel();
        return new SingleBucketAggregation.ForwardingAggregator(bucket) {
            // For each parent bucket, this holds the shard-wide doc ID of the last document collected into it, plus
            // one.
            private int[] latest = new int[0];

            @Override
            public LeafAggregator leaf(LeafReaderContext leaf) throws IOException {
                BitSet parentDocs = parents.getBitSet(leaf);
                if (parentDocs == null) {
                    return LeafAggregator.IDLE;
                }
                LeafAggregator inside = bucket.leaf(leaf);
                return new LeafAggregator.Forwarding(inside) {
                    @Override
                    public void collect(int doc, int parentOrd, float score) throws IOException {
                        int parent = parentDocs.nextSetBit(doc);
                        latest = shard.memory().ensureIndex(latest, parentOrd);
                        if (latest[parentOrd] <= leaf.docBase + parent) {
                            latest[parentOrd] = leaf.docBase + parent + 1;
                            inside.collect(parent, parentOrd, score);
                        }
                    }
                };
            }
        };
    }
}
