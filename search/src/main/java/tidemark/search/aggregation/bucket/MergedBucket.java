package tidemark.search.aggregation.bucket;

import com.fasterxml.jackson.databind.node.ObjectNode;
import tidemark.search.aggregation.tree.BucketPartials;
import tidemark.search.aggregation.tree.NamedAggregations;
import tidemark.search.aggregation.tree.ReduceContext;
import tidemark.search.sort.SortValue;

/**
 * A bucket that has been merged across all shards, but whose sub-aggregations have not been merged yet.
 *
 * @param numbers the bucket's ordinal on each shard
 */
record MergedBucket(SortValue key, long count, int[] numbers) {

    /**
     * Returns the partial results of this bucket's sub-aggregations, given those of the aggregation that owns the
     * bucket.
     */
    BucketPartials inside(BucketPartials parts) {
        return parts.within(KeyedBuckets.class, KeyedBuckets::inner, numbers);
    }

    /** Adds the document count and the results of the sub-aggregations to JSON that already holds the bucket's key. */
    void renderInto(ObjectNode json, NamedAggregations inner, BucketPartials parts, ReduceContext reduceContext) {
        reduceContext.countBucket(json.put("doc_count", count));
        if (!inner.isEmpty()) {
            inner.reduceInto(json, inside(parts), reduceContext);
        }
    }
}
