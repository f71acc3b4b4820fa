package tidemark.search.aggregation.bucket;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.LongUnaryOperator;
import org.apache.lucene.index.LeafReaderContext;
import org.jspecify.annotations.Nullable;
import tidemark.search.aggregation.tree.Aggregator;
import tidemark.search.aggregation.tree.ArrayAllocator;
import tidemark.search.aggregation.tree.DocBatch;
import tidemark.search.aggregation.tree.LeafAggregator;
import tidemark.search.aggregation.tree.NamedAggregations;
import tidemark.search.aggregation.tree.PartialResult;
import tidemark.search.aggregation.values.BucketKeys;
import tidemark.search.aggregation.values.CodeReader;
import tidemark.search.aggregation.values.SingleCodeReader;
import tidemark.search.aggregation.values.ValueColumn;
import tidemark.search.sort.SortValue;

/**
 * Does the work of a {@link KeyedAggregator} that has one parent bucket and no sub-aggregations. Its buckets then need
 * no ordinals, and their counts can come from the index.
 */
final class CountingAggregator implements Aggregator {
    private static final PartialResult NO_INNER = new NamedAggregations.Partials(List.of());

    /** With more groups than this for each document, most documents would be alone in theirs. */
    private static final int GROUPS_PER_DOCUMENT = 2;

    /** The buckets that the shard returns, in key order, and the sum of the counts of all buckets. */
    record Kept(long[] codes, long[] counts, long total, long largestLeftOut) {}

    private final ValueColumn column;
    private final ShardBucketLimit shardLimit;
    private final PartialResult shardMetadata;
    private final ArrayAllocator memory;
    private final CodeCounts counts;

    CountingAggregator(
            ValueColumn column, ShardBucketLimit shardLimit, PartialResult shardMetadata, ArrayAllocator memory) {
        this.column = column;
        this.shardLimit = shardLimit;
        this.shardMetadata = shardMetadata;
        this.memory = memory;
        this.counts = new CodeCounts(column.coding(), memory);
    }

    @Override
    public LeafAggregator leaf(LeafReaderContext leaf) throws IOException {
        return new Leaf(column.reader(leaf));
    }

    @Override
    public LeafAggregator wholeLeaf(LeafReaderContext leaf) throws IOException {
        return column.index().count(leaf, LongUnaryOperator.identity(), counts) ? LeafAggregator.IDLE : leaf(leaf);
    }

    @Override
    public KeyedBuckets finish(IntPredicate wanted) throws IOException {
        Kept kept = keep();
        int size = kept.codes().length;
        SortValue[] keys = new SortValue[size];
        for (int i = 0; i < size; i++) {
            keys[i] = column.coding().key(kept.codes()[i]);
            memory.charge(Long.BYTES + BucketKeys.weight(keys[i]));
        }
        return new KeyedBuckets(
                new int[] {0, size},
                new long[] {kept.total()},
                keys,
                kept.counts(),
                memory.ints(size),
                NO_INNER,
                shardMetadata,
                kept.largestLeftOut());
    }

    Kept keep() {
        ShardBucketLimit limit = counts.fit(shardLimit);
        CodeCounts.Sorted all = counts.sorted(limit);
        int[] positions = limit.keep(all.counts());
        long[] codes = memory.longs(positions.length);
        long[] keptCounts = memory.longs(positions.length);
        Arrays.setAll(codes, i -> all.codeAt().applyAsLong(positions[i]));
        Arrays.setAll(keptCounts, i -> all.counts()[positions[i]]);
        return new Kept(codes, keptCounts, counts.total(), limit.largestLeftOut());
    }

    /** Once a segment has given enough documents, they are counted by group, and each group is read once. */
    private final class Leaf implements LeafAggregator {
        private final CodeReader reader;
        private final CodeReader.@Nullable Groups groups;
        private int[] byGroup = new int[0];
        private int collected;

        Leaf(CodeReader reader) {
            this.reader = reader;
            this.groups = reader.groups();
        }

        @Override
        public void collect(int doc, int parentOrd, float score) throws IOException {
            add(reader.read(doc), 1);
        }

        @Override
        public void collectAll(DocBatch batch) throws IOException {
            collected += batch.size();
            if (groups != null && collected > groups.size() / GROUPS_PER_DOCUMENT) {
                byGroup = byGroup.length == 0 ? memory.ints(groups.size()) : byGroup;
                groups.count(batch, byGroup);
            } else if (reader instanceof SingleCodeReader single) {
                counts.addAll(single, single.readAll(batch));
            } else {
                LeafAggregator.super.collectAll(batch);
            }
        }

        @Override
        public void finish() throws IOException {
            for (int group = 0; groups != null && group < byGroup.length; group++) {
                if (byGroup[group] > 0) {
                    add(groups.read(group), byGroup[group]);
                }
            }
        }

        /** Counts so many documents under each of the codes that the reader has just read. */
        private void add(int codes, int documents) {
            for (int i = 0; i < codes; i++) {
                if (i == 0 || reader.code(i) != reader.code(i - 1)) {
                    counts.add(reader.code(i), documents);
                }
            }
        }
    }
}
