package tidemark.search.aggregation.bucket;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterators;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;
import tidemark.search.aggregation.tree.AggregationContext;
import tidemark.search.aggregation.tree.AggregationDefinition;
import tidemark.search.aggregation.tree.BucketPartials;
import tidemark.search.aggregation.tree.BucketScope;
import tidemark.search.aggregation.tree.InexactBucketsException;
import tidemark.search.aggregation.tree.NamedAggregations;
import tidemark.search.aggregation.tree.ReduceContext;
import tidemark.search.sort.SortValue;

/** The options with which {@code terms} and {@code multi_terms} choose and show their top buckets. */
record TermsSelection(int size, long minDocCount, long shardMinDocCount, boolean showsError, BucketOrder order) {
    private enum CollectMode {
        DEPTH_FIRST,
        BREADTH_FIRST
    }

    static List<String> optionsAnd(String... more) {
        return Stream.concat(
                        Stream.of(
                                "size",
                                "shard_size",
                                "min_doc_count",
                                "shard_min_doc_count",
                                "show_term_doc_count_error",
                                "order",
                                "collect_mode"),
                        Stream.of(more))
                .toList();
    }

    static TermsSelection parse(AggregationDefinition definition) {
        return parse(definition, 1);
    }

    static TermsSelection parse(AggregationDefinition definition, long usualMinDocCount) {
        JsonCursor options = definition.options();
        int size = definition.positive("size", 10);
        long minDocCount = options.longValue("min_doc_count", usualMinDocCount);
        long shardMinDocCount = options.longValue("shard_min_doc_count", 0);
        definition.requireAtLeast("minDocCount", minDocCount, 0);
        definition.requireAtLeast("shardMinDocCount", shardMinDocCount, 0);
        // In Elasticsearch these options trade accuracy or memory for speed. An exact result satisfies any value of
        // them, so they are only validated.
        definition.requireAtLeast("shardSize", options.integer("shard_size", 1), 1);
        options.optional("collect_mode").ifPresent(mode -> mode.oneOf(CollectMode.class));
        return new TermsSelection(
                size,
                minDocCount,
                Math.min(shardMinDocCount, minDocCount),
                options.bool("show_term_doc_count_error", false),
                BucketOrder.parse(definition, BucketOrder.BY_COUNT));
    }

    ShardBucketLimit shardLimit(AggregationContext shard) {
        // A search with a timeout may have no time for a second round.
        boolean mayLeaveOut = shard.hasOneParent() && !shard.hasTimeout() && shardMinDocCount <= 1;
        BucketScope scope = shard.isSole() || mayLeaveOut ? shard.scope() : BucketScope.EXHAUSTIVE;
        return new ShardBucketLimit(order.shardLimitRule(scope, minDocCount), size, shardMinDocCount);
    }

    /** Returns how many buckets to select, which need only be enough to exceed the limit of a response. */
    int most() {
        return Math.min(size, ReduceContext.MAX_BUCKETS + 1);
    }

    List<MergedBucket> top(BucketMergeIterator merge, BucketPartials parts) {
        List<MergedBucket> top = order.first(
                Math.min(most(), merge.entries()),
                Iterators.filter(merge, bucket -> bucket.count() >= minDocCount),
                parts);
        // Shards leave out rare buckets only if the order is by count, so the last of a full page has the fewest.
        if (merge.largestUncertain() > 0
                && merge.largestUncertain()
                        >= (top.size() < most() ? minDocCount : top.getLast().count())) {
            throw new InexactBucketsException();
        }
        return top;
    }

    ObjectNode render(
            List<MergedBucket> top,
            BucketPartials parts,
            NamedAggregations inner,
            ReduceContext reduceContext,
            BiConsumer<ObjectNode, SortValue> keyWriter) {
        long others = parts.sum(KeyedBuckets.class, KeyedBuckets::totals)
                - top.stream().mapToLong(MergedBucket::count).sum();
        ObjectNode body = Json.object().put("doc_count_error_upper_bound", 0).put("sum_other_doc_count", others);
        ArrayNode buckets = body.putArray("buckets");
        for (MergedBucket bucket : top) {
            ObjectNode json = buckets.addObject();
            keyWriter.accept(json, bucket.key());
            bucket.renderInto(json, inner, parts, reduceContext);
            if (showsError) {
                json.put("doc_count_error_upper_bound", 0);
            }
        }
        return body;
    }
}
