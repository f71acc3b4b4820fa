package tidemark.core.shard;

import java.util.UUID;

/**
 * What can be asked of a searchable copy of a shard. Any thread may call; each call returns once its work is done. A
 * node without such a copy refuses at once with {@code unavailable_shards_exception}.
 */
public interface IndexerNode {

    /** Makes every change up to a position from {@link ShardOwners} visible to searches, unless it is already. */
    void refresh(ShardId shard, long position);

    /** Makes every change up to the position durable in Lucene, so that a restart has less to replay. */
    void flush(ShardId shard, long position);

    /** Merges down to at most this many segments. */
    void forceMerge(ShardId shard, int maxSegments);

    /** Rewrites the segments that hold many deleted documents. */
    void expungeDeletes(ShardId shard);

    /** Starts whatever merges the merge policy wants. */
    void maybeMerge(ShardId shard);

    ShardStatistics statistics(ShardId shard);

    /** How far the index's shards on a partition have been built as a generation, once the position has been indexed. */
    RemapProgress remapProgress(int partition, UUID index, long generation, long position);
}
