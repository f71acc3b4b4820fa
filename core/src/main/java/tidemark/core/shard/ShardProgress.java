package tidemark.core.shard;

/**
 * How far a shard's changes reach in its partition's log, as its owner sees them. A position may be later than the true
 * one, if that is from before the owner got the partition.
 *
 * @param lastChange the position of the last command that changed the shard
 * @param lastTransaction the position of the last such command that committed a transaction on several shards
 * @param hasPrepared whether a transaction is prepared to write to the shard, and has not ended there
 */
public record ShardProgress(long lastChange, long lastTransaction, boolean hasPrepared) {}
