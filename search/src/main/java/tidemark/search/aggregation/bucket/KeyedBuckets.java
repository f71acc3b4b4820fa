package tidemark.search.aggregation.bucket;

import com.google.common.collect.Lists;
import java.util.List;
import tidemark.search.aggregation.tree.BucketPartials;
import tidemark.search.aggregation.tree.PartialResult;
import tidemark.search.sort.SortValue;

/**
 * The buckets that one shard made, each under a key. Those of one enclosing bucket lie together in ascending order.
 *
 * @param starts where the entries of each enclosing bucket start, and lastly where they all end
 * @param totals for each enclosing bucket the sum of its counts, with those of entries that were cut
 * @param numbers the number under which {@code inner} knows each entry
 * @param legend what else the aggregation needs from the shard to render keys
 */
record KeyedBuckets(
        int[] starts, long[] totals, SortValue[] keys, long[] counts, int[] numbers, PartialResult inner, PartialResult legend)
        implements PartialResult {

    int start(int owner) {
        return has(owner) ? starts[owner] : 0;
    }

    int end(int owner) {
        return has(owner) ? starts[owner + 1] : 0;
    }

    static <L extends PartialResult> List<L> legends(BucketPartials parts, Class<L> type) {
        return Lists.transform(parts.partials(KeyedBuckets.class), buckets -> type.cast(buckets.legend()));
    }

    private boolean has(int owner) {
        return owner != BucketPartials.ABSENT && owner < totals.length;
    }
}
