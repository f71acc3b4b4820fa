package tidemark.core.shard;

import java.util.UUID;

/**
 * One logical shard of an index.
 *
 * @param index the index's unique id, which a later index of the same name does not share
 * @param partition the partition of the log that holds the shard, fixed when the index is created
 */
public record ShardId(UUID index, int number, int partition) {}
