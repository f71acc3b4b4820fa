package tidemark.core.shard;

import java.time.Duration;

/**
 * The searchable copies of the shards, on whichever nodes they are. Flushes, merges and questions about a remap reach every copy. Refreshes and
 * statistics use one: any other is brought up to {@link ShardOwners#refreshPosition} when a search comes to it.
 */
public interface ShardIndexers extends IndexerNode {

    /** Whether the partition's shards can be searched. Not so while every copy is being rebuilt. */
    boolean isServing(int partition);

    /** How long ago the changes that the most advanced serving copy is now indexing were accepted. */
    Duration delay(int partition);
}
