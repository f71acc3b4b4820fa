package tidemark.search.aggregation.bucket;

import com.fasterxml.jackson.databind.node.ObjectNode;
import tidemark.search.aggregation.tree.BucketPartials;
import tidemark.search.aggregation.tree.NamedAggregations;
import tidemark.search.aggregation.tree.ReduceContext;
import tidemark.search.sort.SortValue;

/**
 * A bucket merged from all shards, whose inner aggregations are not merged yet.
 *
 * @param numbers its number on each shard
 */
record MergedBucket(SortValue key, long count, int[] numbers) {

    /** Its parts for the inner aggregations, given those of the aggregation that it belongs to. */
    BucketPartials inside(BucketPartials parts) {
        return parts.within(KeyedBuckets.class, KeyedBuckets::inner, numbers);
    }

    /** Adds its count and the answers of its inner aggregations to the fields that name it. */
    void renderInto(ObjectNode json, NamedAggregations inner, BucketPartials parts, ReduceContext reduction) {
        reduction.countBucket(json.put("doc_count", count));
        if (!inner.isEmpty()) {
            inner.reduceInto(json, inside(parts), reduction);
        }
    }
}
