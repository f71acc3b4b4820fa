package tidemark.search.aggregation.bucket;

import com.google.common.collect.Lists;
import java.util.List;
import tidemark.search.aggregation.tree.BucketPartials;
import tidemark.search.aggregation.tree.PartialResult;
import tidemark.search.sort.SortValue;

/**
 * The keyed buckets that one shard collected. The entries of one parent bucket are adjacent and in ascending key order.
 *
 * @param starts the index of each parent bucket's first entry, followed by the total number of entries
 * @param totals the sum of the counts in each parent bucket, including the entries that the shard dropped
 * @param numbers the bucket ordinal of each entry in {@code inner}
 * @param shardMetadata anything else that the aggregation needs from the shard to render the keys
 * @param largestLeftOut the most documents that a bucket can have which the shard left out as rare, or 0
 */
public record KeyedBuckets(
        int[] starts,
        long[] totals,
        SortValue[] keys,
        long[] counts,
        int[] numbers,
        PartialResult inner,
        PartialResult shardMetadata,
        long largestLeftOut)
        implements PartialResult {

    KeyedBuckets with(PartialResult otherMetadata) {
        return new KeyedBuckets(starts, totals, keys, counts, numbers, inner, otherMetadata, largestLeftOut);
    }

    int start(int parentOrd) {
        return has(parentOrd) ? starts[parentOrd] : 0;
    }

    int end(int parentOrd) {
        return has(parentOrd) ? starts[parentOrd + 1] : 0;
    }

    static <L extends PartialResult> List<L> shardMetadataList(BucketPartials parts, Class<L> type) {
        return Lists.transform(parts.partials(KeyedBuckets.class), buckets -> type.cast(buckets.shardMetadata()));
    }

    private boolean has(int parentOrd) {
        return parentOrd != BucketPartials.ABSENT && parentOrd < totals.length;
    }
}
