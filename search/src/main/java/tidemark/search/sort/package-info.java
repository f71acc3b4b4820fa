/**
 * Sorting of hits. {@code HitOrder} is the sort as requested, {@code ShardSort} applies it to one shard through Lucene,
 * and {@code RankedDoc} holds values that compare across shards. This package may use fields and queries, but not
 * aggregations.
 */
@NullMarked
package tidemark.search.sort;

import org.jspecify.annotations.NullMarked;
