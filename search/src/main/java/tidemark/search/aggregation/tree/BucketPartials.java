package tidemark.search.aggregation.tree;

import com.google.common.collect.Lists;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;

/**
 * Locates one parent bucket in the shards' results: it holds each shard's partial result and the bucket's ordinal on
 * that shard.
 */
public final class BucketPartials {
    /** The ordinal of a bucket on a shard that collected no document into it. */
    public static final int ABSENT = -1;

    private final List<? extends PartialResult> partials;
    private final int[] owners;
    private final boolean inGap;

    private BucketPartials(List<? extends PartialResult> partials, int[] owners, boolean inGap) {
        this.inGap = inGap;
        this.partials = partials;
        this.owners = owners;
    }

    /** Returns the top-level bucket, which holds all matching documents. */
    public static BucketPartials root(List<? extends PartialResult> shards) {
        return new BucketPartials(shards, new int[shards.size()], false);
    }

    /** Returns a new array of ordinals in which every shard is {@link #ABSENT}. */
    public int[] nowhere() {
        int[] numbers = new int[owners.length];
        Arrays.fill(numbers, ABSENT);
        return numbers;
    }

    /** Returns a copy that is marked as belonging to a bucket that only fills a gap in a histogram. */
    public BucketPartials intoGap() {
        return new BucketPartials(partials, owners, true);
    }

    public boolean inGap() {
        return inGap;
    }

    public int shards() {
        return owners.length;
    }

    public int owner(int shard) {
        return owners[shard];
    }

    /** Returns the result of every shard, whether or not the shard has the bucket. */
    public <P extends PartialResult> List<P> partials(Class<P> type) {
        return Lists.transform(partials, type::cast);
    }

    /** Visits each shard that has the bucket, with the bucket's ordinal on that shard. */
    public <P extends PartialResult> void forEach(Class<P> type, ObjIntConsumer<P> visitor) {
        for (int shard = 0; shard < owners.length; shard++) {
            if (owners[shard] != ABSENT) {
                visitor.accept(type.cast(partials.get(shard)), owners[shard]);
            }
        }
    }

    /** Sums the bucket's values across shards. A shard's array may be too short to include the bucket. */
    public <P extends PartialResult> long sum(Class<P> type, Function<P, long[]> byOwner) {
        long sum = 0;
        for (int shard = 0; shard < owners.length; shard++) {
            long[] figures = byOwner.apply(type.cast(partials.get(shard)));
            sum += owners[shard] != ABSENT && owners[shard] < figures.length ? figures[owners[shard]] : 0;
        }
        return sum;
    }

    /** Returns the same bucket within a sub-aggregation's results. */
    public <P extends PartialResult> BucketPartials within(Class<P> type, Function<P, PartialResult> inner) {
        return within(type, inner, owners);
    }

    /** Returns another bucket, given its ordinal on each shard, within a sub-aggregation's results. */
    public <P extends PartialResult> BucketPartials within(Class<P> type, Function<P, PartialResult> inner, int[] buckets) {
        return new BucketPartials(partials(type).stream().map(inner).toList(), buckets, inGap);
    }
}
