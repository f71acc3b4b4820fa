package tidemark.search.aggregation.bucket;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Which buckets a shard hands over. It cuts only those that cannot reach the answer, unless told a least count.
 *
 * @param size how many the rule keeps
 * @param leastCount buckets with fewer documents on the shard are cut
 */
record ShardBucketLimit(Rule rule, int size, long leastCount) {
    static final ShardBucketLimit EVERYTHING = new ShardBucketLimit(Rule.ALL, 0, 0);

    enum Rule {
        ALL,
        LOWEST_KEYS,
        HIGHEST_KEYS,
        /** Ties go to the lower key. */
        MOST_DOCUMENTS
    }

    /** The positions to keep, ascending, given the counts of one enclosing bucket in the order of their keys. */
    int[] keep(long[] counts) {
        int[] eligible = IntStream.range(0, counts.length)
                .filter(position -> counts[position] >= leastCount)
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
