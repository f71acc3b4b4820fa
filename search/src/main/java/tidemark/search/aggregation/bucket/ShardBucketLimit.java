package tidemark.search.aggregation.bucket;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Decides which buckets a shard returns. Apart from those below {@code shardMinDocCount}, it drops only buckets that cannot
 * appear in the response.
 *
 * @param size how many buckets the rule keeps
 * @param shardMinDocCount buckets with fewer documents than this on the shard are dropped
 */
record ShardBucketLimit(Rule rule, int size, long shardMinDocCount) {
    static final ShardBucketLimit EVERYTHING = new ShardBucketLimit(Rule.ALL, 0, 0);

    enum Rule {
        ALL,
        LOWEST_KEYS,
        HIGHEST_KEYS,
        /** Ties go to the lower key. */
        MOST_DOCUMENTS
    }

    /** Returns the positions to keep, in ascending order, given the counts within one parent bucket in key order. */
    int[] keep(long[] counts) {
        int[] eligible = IntStream.range(0, counts.length)
                .filter(position -> counts[position] >= shardMinDocCount)
                .toArray();
        if (eligible.length <= size) {
            return eligible;
        }
        return switch (rule) {
            case ALL -> eligible;
            case LOWEST_KEYS -> Arrays.copyOf(eligible, size);
            case HIGHEST_KEYS -> Arrays.copyOfRange(eligible, eligible.length - size, eligible.length);
            case MOST_DOCUMENTS -> largest(counts);
        };
    }

    private int[] largest(long[] counts) {
        long[] sorted = counts.clone();
        Arrays.sort(sorted);
        long threshold = sorted[sorted.length - size];
        long ties = Arrays.stream(sorted, sorted.length - size, sorted.length)
                .filter(count -> count == threshold)
                .count();
        int[] kept = new int[size];
        int found = 0;
        for (int position = 0; found < size; position++) {
            if (counts[position] > threshold || (counts[position] == threshold && ties-- > 0)) {
                kept[found++] = position;
            }
        }
        return kept;
    }
}
