package tidemark.search.aggregation.bucket;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.util.FixedBitSet;
import tidemark.search.aggregation.tree.AggregationContext;
import tidemark.search.aggregation.tree.Aggregator;
import tidemark.search.aggregation.tree.ArrayAllocator;
import tidemark.search.aggregation.tree.DocBatch;
import tidemark.search.aggregation.tree.LeafAggregator;
import tidemark.search.aggregation.tree.NamedAggregations;
import tidemark.search.aggregation.tree.PartialResult;
import tidemark.search.aggregation.values.ValueColumn;

/**
 * Collects terms breadth first. It counts them and records the documents, and then replays those to the
 * sub-aggregations of only the few buckets that the shard returns.
 */
final class DeferringAggregator implements Aggregator {
    /** A second pass pays only if the shard has this many terms for each that it returns. */
    private static final int TERMS_PER_KEPT_BUCKET = 100;

    private record Segment(LeafReaderContext leaf, FixedBitSet docs) {}

    private final CountingAggregator counting;
    private final KeyedAggregator replayed;
    private final FixedBitSet keptCodes;
    private final ArrayAllocator memory;
    private final List<Segment> segments = new ArrayList<>();

    DeferringAggregator(
            ValueColumn column,
            ShardBucketLimit shardLimit,
            PartialResult shardMetadata,
            NamedAggregations inner,
            AggregationContext shard)
            throws IOException {
        memory = shard.memory();
        FixedBitSet kept = memory.bits(column.coding().denseCodes());
        keptCodes = kept;
        counting = new CountingAggregator(column, shardLimit, shardMetadata, memory);
        replayed = new KeyedAggregator(
                column.filter(code -> kept.get((int) code)), ShardBucketLimit.EVERYTHING, shardMetadata, inner, shard);
    }

    static boolean suits(
            ValueColumn column, ShardBucketLimit shardLimit, NamedAggregations inner, AggregationContext shard) {
        // A replay could neither stop at a timeout, which would lose counted buckets, nor run on past it.
        return !shard.hasTimeout()
                && shard.hasOneParent()
                && !inner.needsScores()
                && shardLimit.rule() != ShardBucketLimit.Rule.ALL
                && column.coding().isOrdinal()
                && column.coding().denseCodes() / TERMS_PER_KEPT_BUCKET >= shardLimit.size();
    }

    @Override
    public LeafAggregator leaf(LeafReaderContext leaf) throws IOException {
        FixedBitSet docs = memory.bits(leaf.reader().maxDoc());
        segments.add(new Segment(leaf, docs));
        LeafAggregator counter = counting.leaf(leaf);
        return new LeafAggregator.Forwarding(counter) {
            @Override
            public void collect(int doc, int parentOrd, float score) throws IOException {
                docs.set(doc);
                counter.collect(doc, parentOrd, score);
            }

            @Override
            public void collectAll(DocBatch batch) throws IOException {
                for (int i = 0; i < batch.size(); i++) {
                    docs.set(batch.doc(i));
                }
                counter.collectAll(batch);
            }
        };
    }

    @Override
    public PartialResult finish(IntPredicate wanted) throws IOException {
        CountingAggregator.Kept kept = counting.keep();
        for (long code : kept.codes()) {
            keptCodes.set((int) code);
        }
        DocBatch batch = new DocBatch(memory);
        for (Segment segment : segments) {
            replay(segment, batch);
        }
        KeyedBuckets buckets = replayed.finish(wanted);
        return new KeyedBuckets(
                new int[] {0, buckets.keys().length},
                new long[] {kept.total()},
                buckets.keys(),
                buckets.counts(),
                buckets.numbers(),
                buckets.inner(),
                buckets.shardMetadata(),
                kept.largestLeftOut());
    }

    private void replay(Segment segment, DocBatch batch) throws IOException {
        LeafAggregator inside = replayed.leaf(segment.leaf());
        segment.docs().forEach(0, segment.docs().length(), 0, doc -> {
            batch.add(doc, 0);
            if (batch.isFull()) {
                memory.checkDeadline();
                batch.flushTo(inside);
            }
        });
        batch.flushTo(inside);
        inside.finish();
    }
}
