package tidemark.search.aggregation.bucket;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import org.apache.lucene.util.LongHeap;

/**
 * Decides which buckets a shard returns. Apart from those below {@code shardMinDocCount}, it drops only buckets that cannot
 * appear in the response, or whose absence the reduction checks.
 *
 * @param size how many buckets the rule keeps
 * @param shardMinDocCount buckets with fewer documents than this on the shard are dropped
 */
record ShardBucketLimit(Rule rule, int size, long shardMinDocCount) {
    static final ShardBucketLimit EVERYTHING = new ShardBucketLimit(Rule.ALL, 0, 0);

    /** Leaving out fewer rare buckets saves too little to risk a second round. */
    private static final int MIN_LEFT_OUT = 2_000;

    /** A rare bucket is this many times smaller than the last that the shard would show. */
    private static final double RARITY = 4;

    /** It is also this many standard deviations smaller, since small counts differ widely between shards by chance. */
    private static final double DEVIATIONS = 4;

    enum Rule {
        ALL,
        LOWEST_KEYS,
        HIGHEST_KEYS,
        /** Ties go to the lower key. */
        MOST_DOCUMENTS,
        /** Keeps all, until {@link #fittedTo} has found the buckets that are too rare to matter. */
        FREQUENT
    }

    /**
     * Returns the limit to apply to these counts of one parent bucket, which may be in any order. A term that is among
     * the most frequent of all shards together is very likely not far behind the most frequent of this one.
     */
    ShardBucketLimit fittedTo(int[] counts) {
        if (rule != Rule.FREQUENT) {
            return this;
        }
        int last = counts.length - MIN_LEFT_OUT < size
                ? 0
                : new ShardBucketLimit(Rule.MOST_DOCUMENTS, size, 0).leastKept(counts);
        long rare = (long) Math.min(last / RARITY, last - DEVIATIONS * Math.sqrt(last));
        boolean isWorthIt = rare > 0
                && Arrays.stream(counts)
                                .filter(count -> count > 0 && count <= rare)
                                .count()
                        >= MIN_LEFT_OUT;
        return new ShardBucketLimit(Rule.FREQUENT, size, isWorthIt ? rare + 1 : 0);
    }

    /** Returns the most documents that a bucket can have which was left out as rare, or 0 if there is none. */
    long largestLeftOut() {
        return rule == Rule.FREQUENT ? Math.max(0, shardMinDocCount - 1) : 0;
    }

    /**
     * Returns the positions to keep, in ascending order, given the counts within one parent bucket in key order. It
     * keeps no empty bucket.
     */
    int[] keep(int[] counts) {
        long least = Math.max(1, shardMinDocCount);
        int eligible = 0;
        for (int count : counts) {
            eligible += count >= least ? 1 : 0;
        }
        if (rule == Rule.MOST_DOCUMENTS && eligible > size) {
            return largest(counts, least);
        }
        int[] kept = new int[rule == Rule.ALL || rule == Rule.FREQUENT ? eligible : Math.min(eligible, size)];
        int toSkip = rule == Rule.HIGHEST_KEYS ? eligible - kept.length : 0;
        int found = 0;
        for (int position = 0; found < kept.length; position++) {
            if (counts[position] < least) {
                continue;
            }
            if (toSkip > 0) {
                toSkip--;
            } else {
                kept[found++] = position;
            }
        }
        return kept;
    }

    /** Returns a count that every kept bucket has at least, given the counts in any order. */
    int leastKept(int[] counts) {
        return rule == Rule.MOST_DOCUMENTS
                ? Arrays.stream(keep(counts))
                        .map(position -> counts[position])
                        .min()
                        .orElse(0)
                : Ints.saturatedCast(shardMinDocCount);
    }

    private int[] largest(int[] counts, long least) {
        // An entry is a count followed by the inverted position, so that the worst bucket is at the top.
        LongHeap best = new LongHeap(size);
        long toBeat = least - 1;
        for (int position = 0; position < counts.length; position++) {
            if (counts[position] > toBeat) {
                best.insertWithOverflow(((long) counts[position] << Integer.SIZE) | (Integer.MAX_VALUE - position));
                toBeat = best.size() < size ? toBeat : best.top() >>> Integer.SIZE;
            }
        }
        int[] kept = new int[size];
        Arrays.setAll(kept, i -> Integer.MAX_VALUE - (int) best.get(i + 1));
        Arrays.sort(kept);
        return kept;
    }
}
