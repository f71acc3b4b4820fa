package tidemark.search.aggregation.bucket;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterators;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import tidemark.core.error.ErrorType;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;
import tidemark.core.mapping.NumericType;
import tidemark.search.aggregation.tree.Aggregation;
import tidemark.search.aggregation.tree.AggregationContext;
import tidemark.search.aggregation.tree.AggregationDefinition;
import tidemark.search.aggregation.tree.Aggregator;
import tidemark.search.aggregation.tree.BucketPartials;
import tidemark.search.aggregation.tree.NamedAggregations;
import tidemark.search.aggregation.tree.PartialResult;
import tidemark.search.aggregation.tree.ReduceContext;
import tidemark.search.aggregation.values.BucketKeys;
import tidemark.search.aggregation.values.NumberCoding;
import tidemark.search.aggregation.values.ValueColumn;
import tidemark.search.aggregation.values.ValueFormat;
import tidemark.search.aggregation.values.ValueSource;
import tidemark.search.sort.SortValue;

/**
 * {@code terms}: a bucket for each value. Shards return every bucket that could affect the response, so counts are
 * exact.
 */
public record TermsAggregation(
        ValueSource source,
        int size,
        long minDocCount,
        long shardMinDocCount,
        boolean showsError,
        BucketOrder order,
        IncludeExclude filter,
        NamedAggregations inner)
        implements Aggregation {

    private enum CollectMode {
        DEPTH_FIRST,
        BREADTH_FIRST
    }

    /**
     * What a shard reports besides its buckets. If empty buckets are requested, {@code allTerms} holds every value on
     * the shard in ascending order.
     */
    public record ShardMetadata(ValueFormat format, boolean real, SortValue[] allTerms) implements PartialResult {}

    public static TermsAggregation parse(AggregationDefinition definition) {
        JsonCursor options = definition.options();
        ValueSource source = ValueSource.parse(
                definition,
                "size",
                "shard_size",
                "min_doc_count",
                "shard_min_doc_count",
                "show_term_doc_count_error",
                "order",
                "include",
                "exclude",
                "collect_mode",
                "execution_hint");
        int size = options.integer("size", 10);
        if (size <= 0) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "[size] must be greater than 0. Found [" + size + "] in [" + definition.name() + "]");
        }
        long minDocCount = options.longValue("min_doc_count", 1);
        long shardMinDocCount = options.longValue("shard_min_doc_count", 0);
        definition.requireAtLeast("minDocCount", minDocCount, 0);
        definition.requireAtLeast("shardMinDocCount", shardMinDocCount, 0);
        // In Elasticsearch these options trade accuracy or memory for speed. An exact result satisfies any value of
        // them, so they are only validated.
        definition.requireAtLeast("shardSize", options.integer("shard_size", 1), 1);
        options.optional("collect_mode").ifPresent(mode -> mode.oneOf(CollectMode.class));
        return new TermsAggregation(
                source,
                size,
                minDocCount,
                Math.min(shardMinDocCount, minDocCount),
                options.bool("show_term_doc_count_error", false),
                BucketOrder.parse(definition, BucketOrder.BY_COUNT),
                IncludeExclude.parse(options),
                definition.inner());
    }

    @Override
    public Aggregator open(AggregationContext shard) throws IOException {
        ValueColumn column = filter.apply(source.terms(minDocCount == 0 ? shard.beyondQuery() : shard), shard);
        SortValue[] allTerms = minDocCount == 0 ? allTerms(column, shard) : new SortValue[0];
        boolean real = column.format().isNumeric() && column.coding() != NumberCoding.WHOLE;
        ShardMetadata shardMetadata = new ShardMetadata(column.format(), real, allTerms);
        ShardBucketLimit shardLimit =
                new ShardBucketLimit(order.shardLimitRule(shard.isSole(), minDocCount), size, shardMinDocCount);
        return KeyedAggregator.of(column, shardLimit, shardMetadata, inner, shard);
    }

    @Override
    public Answer reduce(BucketPartials parts, ReduceContext reduceContext) {
        List<ShardMetadata> shardMetadataList = KeyedBuckets.shardMetadataList(parts, ShardMetadata.class);
        ValueFormat format = ValueFormat.among(shardMetadataList, ShardMetadata::format);
        boolean real = shardMetadataList.stream().anyMatch(ShardMetadata::real);
        // As in Elasticsearch, a bucket that only fills a histogram's gap lists no terms, even with min_doc_count 0.
        List<MergedBucket> top = parts.inGap() ? List.of() : top(parts, shardMetadataList);

        long others = parts.sum(KeyedBuckets.class, KeyedBuckets::totals)
                - top.stream().mapToLong(MergedBucket::count).sum();
        ObjectNode body = Json.object().put("doc_count_error_upper_bound", 0).put("sum_other_doc_count", others);
        ArrayNode buckets = body.putArray("buckets");
        for (MergedBucket bucket : top) {
            ObjectNode json = buckets.addObject();
            boolean widened = real
                    && bucket.key() instanceof SortValue.Whole whole
                    && !NumericType.isLarge((double) whole.value());
            format.put(json, "key", widened ? new SortValue.Real(BucketKeys.asDouble(bucket.key())) : bucket.key());
            bucket.renderInto(json, inner, parts, reduceContext);
            if (showsError) {
                json.put("doc_count_error_upper_bound", 0);
            }
        }
        return new Answer(real ? "dterms" : format.isNumeric() ? "lterms" : "sterms", body);
    }

    private List<MergedBucket> top(BucketPartials parts, List<ShardMetadata> shardMetadataList) {
        BucketMergeIterator merge = new BucketMergeIterator(parts);
        int most = Math.min(size, ReduceContext.MAX_BUCKETS + 1);
        // Empty buckets differ only by key, so it is enough to consider as many keys as there are non-empty buckets,
        // plus one page.
        long keysToConsider = (long) merge.entries() + most;
        for (ShardMetadata shardMetadata : shardMetadataList) {
            int length = shardMetadata.allTerms().length;
            int taken = (int) Math.min(keysToConsider, length);
            int start = order.keysDescend() ? length - taken : 0;
            merge.include(shardMetadata.allTerms(), start, start + taken);
        }
        return order.first(
                Math.min(most, merge.entries()),
                Iterators.filter(merge, bucket -> bucket.count() >= minDocCount),
                parts);
    }

    /**
     * Lists every value on the shard. It reads the live documents, because the terms dictionary keeps the terms of
     * deleted documents until a merge.
     */
    private SortValue[] allTerms(ValueColumn column, AggregationContext shard) throws IOException {
        Aggregator everyValue =
                new CountingAggregator(column, ShardBucketLimit.EVERYTHING, column.format(), shard.memory());
        SortValue[] held = ((KeyedBuckets) shard.aggregateAllAtThisLevel(everyValue, false)).keys();
        // The term for missing values is listed even if no document lacks one.
        return source.missing()
                .map(missing -> column.format().parse(missing, shard.now()))
                .filter(term ->
                        term instanceof SortValue.Bytes && Arrays.binarySearch(held, term, BucketKeys.ORDER) < 0)
                .filter(term -> filter.accepting(column.format(), shard).test(term))
                .map(term -> Stream.concat(Stream.of(held), Stream.of(term))
                        .sorted(BucketKeys.ORDER)
                        .toArray(SortValue[]::new))
                .orElse(held);
    }
}
