package tidemark.cluster.health;

import tidemark.core.cluster.HealthStatus;

/** The state of a shard, under the name that Elasticsearch uses. */
public enum ShardState {
    /** Its partition has no owner, so it takes no writes. */
    UNASSIGNED,
    /** It takes writes, but its indexer is still catching up. */
    INITIALIZING,
    STARTED;

    public static ShardState of(HealthStatus health) {
        return switch (health) {
            case HEALTHY, LOW_DISK, UNDER_REPLICATED -> STARTED;
            case NOT_SEARCHABLE -> INITIALIZING;
            case NOT_WRITABLE -> UNASSIGNED;
        };
    }
}
