package tidemark.search.shard;

import tidemark.core.shard.ShardId;

/** Provides searches with readers for shards. Thread-safe. */
@FunctionalInterface
public interface ShardReaders {
    long ANY_POSITION = -1;
    long ANY_GENERATION = -1;

    /**
     * Returns the shard as of its last refresh, or {@link ShardReader#empty} if nothing was ever indexed into it. If
     * that refresh does not show every change up to {@code position}, it first waits and refreshes.
     *
     * @param generation the generation of the index version with which the caller will read the shard
     */
    ShardReader acquire(ShardId shard, long generation, long position);
}
