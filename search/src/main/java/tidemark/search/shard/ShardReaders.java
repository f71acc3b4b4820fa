package tidemark.search.shard;

import tidemark.core.shard.ShardId;

/** Where searches get their view of a shard. Any thread may call. */
@FunctionalInterface
public interface ShardReaders {
    long ANY_POSITION = -1;
    long ANY_GENERATION = -1;

    /**
     * The shard as of its last refresh, or {@link ShardReader#empty} if nothing was ever indexed into it. Waits and
     * refreshes first, unless it shows every change up to the position already.
     *
     * @param generation that of the version of the index by which the caller will read it
     */
    ShardReader acquire(ShardId shard, long generation, long position);
}
