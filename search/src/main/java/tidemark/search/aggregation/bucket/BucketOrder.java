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
import tidemark.search.aggregation.tree.AggregationDefinition;
import tidemark.search.aggregation.tree.BucketOrderPath;
import tidemark.search.aggregation.tree.BucketPartials;
import tidemark.search.aggregation.tree.BucketScope;
import tidemark.search.aggregation.values.BucketKeys;
import tidemark.search.sort.SortDirection;

/**
 * The order of the buckets in a response: by count, key or a sub-aggregation's metric, with ties broken by ascending
 * key.
 */
final class BucketOrder {
    static final BucketOrder BY_KEY = new BucketOrder(List.of(), false);
    static final BucketOrder BY_COUNT = new BucketOrder(List.of(new Criterion(null, true)), false);

    static final BucketOrder BY_COUNT_THEN_HIGHEST_KEY = new BucketOrder(BY_COUNT.criteria, true);
    static final BucketOrder RAREST_FIRST = new BucketOrder(List.of(new Criterion(null, false)), false);

    private static final int MAX_CRITERIA = 100;

    private final List<Criterion> criteria;
    private final boolean keysDescend;

    /** One sort criterion. If it has no metric, it sorts by document count. */
    private record Criterion(@Nullable ToDoubleFunction<BucketPartials> metric, boolean descending) {}

    private record Ranked(MergedBucket bucket, double[] values) {}

    private BucketOrder(List<Criterion> criteria, boolean keysDescend) {
        this.criteria = criteria;
        this.keysDescend = keysDescend;
    }

    static BucketOrder parse(AggregationDefinition definition, BucketOrder fallback) {
        List<JsonCursor> written = definition
                .options()
                .optional("order")
                .map(JsonCursor::oneOrMany)
                .orElse(List.of());
        if (written.size() > MAX_CRITERIA) {
            throw definition.options().error("[order] may hold at most " + MAX_CRITERIA + " criteria");
        }
        List<Criterion> criteria = new ArrayList<>();
        for (JsonCursor element : written) {
            JsonCursor criterion = element.onlyField();
            boolean descending = criterion.oneOf(SortDirection.class) == SortDirection.DESC;
            switch (criterion.name()) {
                case "_key" -> {
                    // Keys are distinct, so any later criteria would have no effect.
                    return new BucketOrder(criteria, descending);
                }
                case "_count" -> criteria.add(new Criterion(null, descending));
                default ->
                    criteria.add(new Criterion(
                            definition.inner().sortValue(BucketOrderPath.parse(criterion.name())), descending));
            }
        }
        return criteria.isEmpty() ? fallback : new BucketOrder(criteria, false);
    }

    boolean keysDescend() {
        return keysDescend;
    }

    /**
     * Chooses which buckets a shard may drop without changing the top buckets. A shard knows the final counts only if
     * it is the search's only shard.
     */
    ShardBucketLimit.Rule shardLimitRule(BucketScope scope, long minDocCount) {
        if (criteria.isEmpty() && minDocCount == 1) {
            return keysDescend ? ShardBucketLimit.Rule.HIGHEST_KEYS : ShardBucketLimit.Rule.LOWEST_KEYS;
        }
        boolean byCount = criteria.equals(BY_COUNT.criteria) && !keysDescend;
        if (!byCount || minDocCount == 0) {
            return ShardBucketLimit.Rule.ALL;
        }
        return switch (scope) {
            case SOLE_SHARD -> ShardBucketLimit.Rule.MOST_DOCUMENTS;
            case FREQUENT_TERMS -> ShardBucketLimit.Rule.FREQUENT;
            case EXHAUSTIVE -> ShardBucketLimit.Rule.ALL;
        };
    }

    /** Returns the first {@code count} buckets in this order, holding at most twice that many at a time. */
    List<MergedBucket> first(int count, Iterator<MergedBucket> buckets, BucketPartials parts) {
        Iterator<Ranked> ranked = Iterators.transform(buckets, bucket -> rank(bucket, parts));
        return Lists.transform(Ordering.<Ranked>from(this::compare).leastOf(ranked, count), Ranked::bucket);
    }

    private Ranked rank(MergedBucket bucket, BucketPartials parts) {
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
        int byKey = BucketKeys.ORDER.compare(one.bucket().key(), other.bucket().key());
        return keysDescend ? -byKey : byKey;
    }
}
