/** The order of hits: as requested (HitOrder), as Lucene applies it to one shard (ShardSort), and as plain values that compare across shards (RankedDoc). May use fields and queries, but not aggregations. */
@NullMarked
package tidemark.search.sort;

import org.jspecify.annotations.NullMarked;
