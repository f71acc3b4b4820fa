package tidemark.search.aggregation.bucket;

import com.google.common.collect.AbstractIterator;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.util.PriorityQueue;
import org.jspecify.annotations.Nullable;
import tidemark.search.aggregation.tree.BucketPartials;
import tidemark.search.aggregation.values.BucketKeys;
import tidemark.search.sort.SortValue;

/**
 * Iterates over the buckets that the shards have within one parent bucket, in ascending key order, and merges buckets
 * with equal keys.
 */
final class BucketMergeIterator extends AbstractIterator<MergedBucket> {
    private final PriorityQueue<Run> runs;
    private final BucketPartials parts;
    private int entries;

    /** The most documents that all shards together can have left out of one bucket. */
    private long leftOut;

    private long largestUncertain;

    BucketMergeIterator(BucketPartials parts) {
        this.parts = parts;
        // Each shard has a run of buckets, and may have a run of included keys.
        this.runs = new PriorityQueue<>(2 * parts.shards()) {
            @Override
            protected boolean lessThan(Run one, Run other) {
                return SortValue.compare(one.key(), other.key()) < 0;
            }
        };
        List<KeyedBuckets> partials = parts.partials(KeyedBuckets.class);
        for (int shard = 0; shard < parts.shards(); shard++) {
            KeyedBuckets buckets = partials.get(shard);
            int parentOrd = parts.parentOrd(shard);
            add(new Run(buckets.keys(), buckets.start(parentOrd), buckets.end(parentOrd), shard, buckets));
            leftOut += buckets.largestLeftOut();
        }
        largestUncertain = leftOut;
    }

    /** Returns the buckets with the keys from 0 to {@code count - 1}, including empty ones. */
    static List<MergedBucket> numbered(BucketPartials parts, int count) {
        int[] absentOrds = parts.absentOrds();
        MergedBucket[] buckets = new MergedBucket[count];
        Arrays.setAll(buckets, position -> new MergedBucket(new SortValue.Whole(position), 0, absentOrds));
        new BucketMergeIterator(parts)
                .forEachRemaining(bucket -> buckets[(int) BucketKeys.asLong(bucket.key())] = bucket);
        return Arrays.asList(buckets);
    }

    /** Makes these ascending keys appear even if no shard has a bucket for them. Call this before iterating. */
    void include(SortValue[] keys, int start, int end) {
        add(new Run(keys, start, end, BucketPartials.ABSENT, null));
    }

    /** Returns an upper bound on the number of buckets. */
    int entries() {
        return entries;
    }

    /** Returns, after the iteration, the most documents that a bucket can have whose count is not known exactly. */
    long largestUncertain() {
        return largestUncertain;
    }

    @Override
    protected @Nullable MergedBucket computeNext() {
        if (runs.size() == 0) {
            return endOfData();
        }
        SortValue key = runs.top().key();
        int[] numbers = parts.absentOrds();
        long count = 0;
        long unknown = leftOut;
        do {
            Run run = runs.top();
            if (run.buckets != null) {
                count += run.buckets.counts()[run.position];
                unknown -= run.buckets.largestLeftOut();
                numbers[run.shard] = run.buckets.numbers()[run.position];
            }
            if (++run.position < run.end) {
                runs.updateTop();
            } else {
                runs.pop();
            }
        } while (runs.size() > 0 && SortValue.compare(runs.top().key(), key) == 0);
        if (unknown > 0) {
            largestUncertain = Math.max(largestUncertain, count + unknown);
        }
        return new MergedBucket(key, count, numbers);
    }

    private void add(Run run) {
        if (run.position < run.end) {
            entries += run.end - run.position;
            runs.add(run);
        }
    }

    private static final class Run {
        final SortValue[] keys;
        final int end;
        final int shard;
        final @Nullable KeyedBuckets buckets;
        int position;

        Run(SortValue[] keys, int start, int end, int shard, @Nullable KeyedBuckets buckets) {
            this.keys = keys;
            this.position = start;
            this.end = end;
            this.shard = shard;
            this.buckets = buckets;
        }

        SortValue key() {
            return keys[position];
        }
    }
}
