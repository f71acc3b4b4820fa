package tidemark.core.shard;

import java.time.Duration;

/** The searchable copies of the shards. Any thread may call; each call returns once its work is done. */
public interface ShardIndexers {

    /** Makes every change up to a position from {@link ShardOwners#publish} visible to searches. */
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

    /** The position of the last command whose changes Lucene has made durable, or -1. */
    long flushedPosition(int partition);

    /** Whether the partition's shards can be searched. Not so while they are being rebuilt. */
    boolean isServing(int partition);

    /** How long ago the changes now being indexed were accepted; zero when there is no backlog. */
    Duration delay(int partition);
}
