package tidemark.search.aggregation.bucket;

import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntPredicate;
import org.apache.lucene.index.LeafReaderContext;
import tidemark.search.aggregation.tree.AggregationContext;
import tidemark.search.aggregation.tree.Aggregator;
import tidemark.search.aggregation.tree.ArrayAllocator;
import tidemark.search.aggregation.tree.BucketOrdinals;
import tidemark.search.aggregation.tree.DocBatch;
import tidemark.search.aggregation.tree.DocCountAggregator;
import tidemark.search.aggregation.tree.LeafAggregator;
import tidemark.search.aggregation.tree.NamedAggregations;
import tidemark.search.aggregation.tree.PartialResult;
import tidemark.search.aggregation.values.BucketKeys;
import tidemark.search.aggregation.values.CodeReader;
import tidemark.search.aggregation.values.SingleCodeReader;
import tidemark.search.aggregation.values.ValueColumn;
import tidemark.search.sort.SortValue;

/** Puts each document into one bucket for each distinct code that it has in a column. */
final class KeyedAggregator implements Aggregator {
    private final ValueColumn column;
    private final ShardBucketLimit shardLimit;
    private final PartialResult shardMetadata;
    private final DocCountAggregator inner;
    private final boolean hasInner;
    private final ArrayAllocator memory;
    private final BucketOrdinals table;
    private final DocBatch forwarded;
    private int[] counts = new int[0];

    KeyedAggregator(
            ValueColumn column,
            ShardBucketLimit shardLimit,
            PartialResult shardMetadata,
            NamedAggregations inner,
            AggregationContext shard)
            throws IOException {
        this.column = column;
        boolean weighted = DocCountAggregator.isNeeded(shard);
        // The limit sees only the number of documents that were collected.
        this.shardLimit = weighted ? ShardBucketLimit.EVERYTHING : shardLimit;
        this.shardMetadata = shardMetadata;
        this.inner = new DocCountAggregator(inner.open(shard.inBuckets()), shard.memory());
        this.hasInner = weighted || !inner.isEmpty();
        this.memory = shard.memory();
        this.table = new BucketOrdinals(memory, column.coding().denseCodes());
        this.forwarded = new DocBatch(memory);
    }

    /** Returns the fastest aggregator that gives the result of this one. */
    static Aggregator of(
            ValueColumn column,
            ShardBucketLimit shardLimit,
            PartialResult shardMetadata,
            NamedAggregations inner,
            AggregationContext shard)
            throws IOException {
        if (DocCountAggregator.isNeeded(shard)) {
            return new KeyedAggregator(column, shardLimit, shardMetadata, inner, shard);
        }
        if (inner.isEmpty() && shard.hasOneParent()) {
            return new CountingAggregator(column, shardLimit, shardMetadata, shard.memory());
        }
        return DeferringAggregator.suits(column, shardLimit, inner, shard)
                ? new DeferringAggregator(column, shardLimit, shardMetadata, inner, shard)
                : new KeyedAggregator(column, shardLimit, shardMetadata, inner, shard);
    }

    @Override
    public LeafAggregator leaf(LeafReaderContext leaf) throws IOException {
        CodeReader reader = column.reader(leaf);
        LeafAggregator inside = inner.leaf(leaf);
        return new LeafAggregator.Forwarding(inside) {
            @Override
            public void collect(int doc, int parentOrd, float score) throws IOException {
                int codes = reader.read(doc);
                for (int i = 0; i < codes; i++) {
                    if (i == 0 || reader.code(i) != reader.code(i - 1)) {
                        int bucket = count(parentOrd, reader.code(i), 1);
                        if (hasInner) {
                            inside.collect(doc, bucket, score);
                        }
                    }
                }
            }

            @Override
            public void collectAll(DocBatch batch) throws IOException {
                if (!(reader instanceof SingleCodeReader single)) {
                    super.collectAll(batch);
                    return;
                }
                int found = single.readAll(batch);
                if (single.hasOneCode(found) && batch.hasOneParent()) {
                    // This is usual for the times of a log.
                    int bucket = count(batch.parentOrd(0), single.code(0), found);
                    for (int i = 0; i < found; i++) {
                        forwarded.add(batch.doc(single.position(i)), bucket);
                    }
                } else {
                    for (int i = 0; i < found; i++) {
                        int position = single.position(i);
                        forwarded.add(batch.doc(position), count(batch.parentOrd(position), single.code(i), 1));
                    }
                }
                forwarded.flushTo(inside);
            }
        };
    }

    @Override
    public KeyedBuckets finish(IntPredicate wanted) throws IOException {
        ShardBucketLimit limit = shardLimit.fittedTo(counts);
        long[][] codes = table.sortedCodesByParentOrd(wanted);
        int[] starts = memory.ints(codes.length + 1);
        long[] totals = memory.longs(codes.length);
        int[] numbers = new int[0];
        BitSet kept = new BitSet();
        for (int parentOrd = 0; parentOrd < codes.length; parentOrd++) {
            if (limit.largestLeftOut() > 0) {
                // Sorting by value is costly, so the rare buckets go first. There is only this one parent bucket.
                int parent = parentOrd;
                totals[parent] = Arrays.stream(counts)
                        .filter(count -> count <= limit.largestLeftOut())
                        .asLongStream()
                        .sum();
                codes[parent] = Arrays.stream(codes[parent])
                        .filter(code -> counts[table.numberOf(parent, code)] > limit.largestLeftOut())
                        .toArray();
            }
            column.coding().sortByValue(codes[parentOrd]);
            int[] ownCounts = new int[codes[parentOrd].length];
            for (int i = 0; i < ownCounts.length; i++) {
                int bucket = table.numberOf(parentOrd, codes[parentOrd][i]);
                ownCounts[i] = counts[bucket];
                totals[parentOrd] += ownCounts[i] + inner.addedTo(bucket);
            }
            int end = starts[parentOrd];
            for (int position : limit.keep(ownCounts)) {
                numbers = memory.ensureIndex(numbers, end);
                numbers[end] = table.numberOf(parentOrd, codes[parentOrd][position]);
                kept.set(numbers[end++]);
            }
            starts[parentOrd + 1] = end;
        }
        int[] entries = Arrays.copyOf(numbers, starts[codes.length]);
        long[] entryCounts = memory.longs(entries.length);
        Arrays.setAll(entryCounts, entry -> counts[entries[entry]] + inner.addedTo(entries[entry]));
        return new KeyedBuckets(
                starts,
                totals,
                keysOf(entries),
                entryCounts,
                entries,
                inner.finish(kept::get),
                shardMetadata,
                limit.largestLeftOut());
    }

    /** Counts documents and returns the ordinal of their bucket. */
    private int count(int parentOrd, long code, int documents) {
        int bucket = table.numberOf(parentOrd, code);
        if (bucket >= counts.length) {
            counts = memory.ensureIndex(counts, bucket);
        }
        counts[bucket] += documents;
        return bucket;
    }

    /** Looks each code up once, in ascending order, because a terms dictionary is read fastest that way. */
    private SortValue[] keysOf(int[] buckets) throws IOException {
        long[] codes = memory.longs(buckets.length);
        Arrays.setAll(codes, entry -> table.code(buckets[entry]));
        Arrays.sort(codes);
        memory.charge(2L * Long.BYTES * codes.length);
        SortValue[] sorted = new SortValue[codes.length];
        for (int i = 0; i < codes.length; i++) {
            if (i > 0 && codes[i] == codes[i - 1]) {
                sorted[i] = sorted[i - 1];
            } else {
                sorted[i] = column.coding().key(codes[i]);
                memory.charge(BucketKeys.weight(sorted[i]));
            }
        }
        SortValue[] keys = new SortValue[buckets.length];
        Arrays.setAll(keys, entry -> {
            long code = table.code(buckets[entry]);
            // With one parent bucket, the entries were in order already.
            return sorted[codes[entry] == code ? entry : Arrays.binarySearch(codes, code)];
        });
        return keys;
    }
}
