package tidemark.search.aggregation.bucket;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.Ordering;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import tidemark.core.json.JsonCursor;
import tidemark.search.aggregation.tree.Declaration;
import tidemark.search.aggregation.tree.OrderPath;
import tidemark.search.aggregation.tree.Parts;
import tidemark.search.aggregation.values.Keys;
import tidemark.search.sort.Direction;

/** The order of the buckets in an answer: by count, key or an inner metric, and in the end by ascending key. */
final class BucketOrder {
    static final BucketOrder BY_KEY = new BucketOrder(List.of(), false);
    static final BucketOrder BY_COUNT = new BucketOrder(List.of(new Criterion(null, true)), false);

    private static final int MOST_CRITERIA = 100;

    private final List<Criterion> criteria;
    private final boolean keysDescend;

    /** Without a metric it is the count of documents. */
    private record Criterion(@Nullable ToDoubleFunction<Parts> metric, boolean descending) {}

    private record Ranked(Bucket bucket, double[] values) {}

    private BucketOrder(List<Criterion> criteria, boolean keysDescend) {
        this.criteria = criteria;
        this.keysDescend = keysDescend;
    }

    static BucketOrder parse(Declaration declaration, BucketOrder fallback) {
        List<JsonCursor> written = declaration
                .options()
                .optional("order")
                .map(JsonCursor::oneOrMany)
                .orElse(List.of());
        if (written.size() > MOST_CRITERIA) {
            throw declaration.options().error("[order] may hold at most " + MOST_CRITERIA + " criteria");
        }
        List<Criterion> criteria = new ArrayList<>();
        for (JsonCursor element : written) {
            JsonCursor criterion = element.onlyField();
            boolean descending = criterion.oneOf(Direction.class) == Direction.DESC;
            switch (criterion.name()) {
                case "_key" -> {
                    // Keys are distinct, so whatever follows decides nothing.
                    return new BucketOrder(criteria, descending);
                }
                case "_count" -> criteria.add(new Criterion(null, descending));
                default ->
                    criteria.add(new Criterion(
                            declaration.inner().sortValue(OrderPath.parse(criterion.name())), descending));
            }
        }
        return criteria.isEmpty() ? fallback : new BucketOrder(criteria, false);
    }

    boolean keysDescend() {
        return keysDescend;
    }

    /** What a shard may cut without changing the first buckets. Only a shard that is alone knows final counts. */
    Shortlist.Rule safeCut(boolean soleShard, long minDocCount) {
        if (criteria.isEmpty() && minDocCount == 1) {
            return keysDescend ? Shortlist.Rule.HIGHEST_KEYS : Shortlist.Rule.LOWEST_KEYS;
        }
        boolean byCount = criteria.equals(BY_COUNT.criteria) && !keysDescend;
        return byCount && soleShard && minDocCount > 0 ? Shortlist.Rule.MOST_DOCUMENTS : Shortlist.Rule.ALL;
    }

    /** The first so many buckets in this order. Holds no more than twice that many at a time. */
    List<Bucket> first(int count, Iterator<Bucket> buckets, Parts parts) {
        Iterator<Ranked> ranked = Iterators.transform(buckets, bucket -> rank(bucket, parts));
        return Lists.transform(Ordering.<Ranked>from(this::compare).leastOf(ranked, count), Ranked::bucket);
    }

    private Ranked rank(Bucket bucket, Parts parts) {
        double[] values = new double[criteria.size()];
        for (int i = 0; i < values.length; i++) {
            Criterion criterion = criteria.get(i);
            double value = criterion.metric() == null
                    ? (double) bucket.count()
                    : criterion.metric().applyAsDouble(bucket.inside(parts));
            // A metric without a value is NaN, which stays last when negated.
            values[i] = criterion.descending() ? -value : value;
        }
        return new Ranked(bucket, values);
    }

    private int compare(Ranked one, Ranked other) {
        int byValues = Arrays.compare(one.values(), other.values());
        if (byValues != 0) {
            return byValues;
        }
        int byKey = Keys.ORDER.compare(one.bucket().key(), other.bucket().key());
        return keysDescend ? -byKey : byKey;
    }
}
