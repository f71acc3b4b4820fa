package tidemark.core.shard;

import java.time.Duration;

/**
 * Routes operations to the searchable copies of shards, on whichever nodes they are. Flushes, merges and remap progress
 * go to every copy. The other operations use one copy, and any other copy catches up when a search reaches it.
 */
public interface ShardIndexers extends IndexerNode {

    /** Returns whether the partition's shards can be searched. They cannot while every copy is being rebuilt. */
    boolean isServing(int partition);

    /**
     * Returns the indexing delay of the most up-to-date serving copy: the age of the changes that it is indexing now.
     */
    Duration delay(int partition);

    /** Drops the cached search results of every copy of a shard. */
    void clearRequestCache(ShardId shard);
}
