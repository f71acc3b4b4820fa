package tidemark.search.aggregation.tree;

import com.google.common.collect.Lists;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;

/** The pieces of one enclosing bucket: each shard's result, and the number under which that shard knows the bucket. */
public final class BucketPartials {
    /** The number of a bucket on a shard that put no document in it. */
    public static final int ABSENT = -1;

    private final List<? extends PartialResult> partials;
    private final int[] owners;
    private final boolean inGap;

    private BucketPartials(List<? extends PartialResult> partials, int[] owners, boolean inGap) {
        this.inGap = inGap;
        this.partials = partials;
        this.owners = owners;
    }

    /** The bucket of all matching documents. */
    public static BucketPartials root(List<? extends PartialResult> shards) {
        return new BucketPartials(shards, new int[shards.size()], false);
    }

    /** The numbers of a bucket that no shard has. */
    public int[] nowhere() {
        int[] numbers = new int[owners.length];
        Arrays.fill(numbers, ABSENT);
        return numbers;
    }

    /** The same parts, marked as leading into a bucket that only fills a gap in a histogram. */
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

    /** The result of every shard, whether or not it has the bucket. */
    public <P extends PartialResult> List<P> partials(Class<P> type) {
        return Lists.transform(partials, type::cast);
    }

    /** Visits the shards that have the bucket, giving its number there. */
    public <P extends PartialResult> void forEach(Class<P> type, ObjIntConsumer<P> visitor) {
        for (int shard = 0; shard < owners.length; shard++) {
            if (owners[shard] != ABSENT) {
                visitor.accept(type.cast(partials.get(shard)), owners[shard]);
            }
        }
    }

    /** Adds up the shards' figures for the bucket, out of arrays that may end before it. */
    public <P extends PartialResult> long sum(Class<P> type, Function<P, long[]> byOwner) {
        long sum = 0;
        for (int shard = 0; shard < owners.length; shard++) {
            long[] figures = byOwner.apply(type.cast(partials.get(shard)));
            sum += owners[shard] != ABSENT && owners[shard] < figures.length ? figures[owners[shard]] : 0;
        }
        return sum;
    }

    /** The same bucket in a result that lies within these. */
    public <P extends PartialResult> BucketPartials within(Class<P> type, Function<P, PartialResult> inner) {
        return within(type, inner, owners);
    }

    /** Another bucket, by its number on each shard, in a result that lies within these. */
    public <P extends PartialResult> BucketPartials within(Class<P> type, Function<P, PartialResult> inner, int[] buckets) {
        return new BucketPartials(partials(type).stream().map(inner).toList(), buckets, inGap);
    }
}
