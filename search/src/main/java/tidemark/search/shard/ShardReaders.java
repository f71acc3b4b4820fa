package tidemark.search.shard;

import tidemark.core.shard.ShardId;

/** Where searches get their view of a shard. Any thread may call. */
@FunctionalInterface
public interface ShardReaders {

    /** The shard as of its last refresh, or {@link ShardReader#empty} if nothing was ever indexed into it. */
    ShardReader acquire(ShardId shard);
}
