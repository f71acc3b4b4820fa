package tidemark.api.indices;

/** How far a shard is from serving, in Elasticsearch's words. */
public enum ShardState {
    /** Its partition has no owner, so it takes no writes. */
    UNASSIGNED,
    /** It takes writes, but its indexer is still catching up. */
    INITIALIZING,
    STARTED
}
