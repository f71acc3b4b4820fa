package tidemark.core.shard;

import java.util.UUID;

/**
 * The operations on one node's searchable copy of a shard. Any thread may call, and each call blocks until its work is
 * done. A node without that copy fails at once with {@code unavailable_shards_exception}.
 */
public interface IndexerNode {

    /** Makes every change up to a log position visible to searches. {@link ShardOwners} supplies the position. */
    void refresh(ShardId shard, long position);

    /**
     * Indexes every change up to the position, so that a search has only to reopen the reader.
     *
     * @return whether searches have lately waited for the shard's changes
     */
    boolean catchUp(ShardId shard, long position);

    /** Makes every change up to the position durable in Lucene, so that a restart has less to replay. */
    void flush(ShardId shard, long position);

    /** Merges down to at most this many segments. */
    void forceMerge(ShardId shard, int maxSegments);

    /** Rewrites the segments that hold many deleted documents. */
    void expungeDeletes(ShardId shard);

    /** Starts whatever merges the merge policy wants. */
    void maybeMerge(ShardId shard);

    ShardStatistics statistics(ShardId shard);

    /**
     * Waits until the position is indexed, and returns how far the index's shards on a partition have been rebuilt for
     * a generation.
     */
    RemapProgress remapProgress(int partition, UUID index, long generation, long position);
}
