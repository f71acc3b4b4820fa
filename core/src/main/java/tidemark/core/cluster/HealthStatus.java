package tidemark.core.cluster;

/** How much of what a partition should have is there. From best to worst. */
public enum HealthStatus {
    /** It has every copy that the brokers and the nodes allow. */
    HEALTHY,

    /** It has every copy, but takes only deletes, because a node's disk is nearly full. */
    LOW_DISK,

    /** It serves, but a replica of its log, its standby, or a replica set's copy is missing or behind. */
    UNDER_REPLICATED,

    /** It takes writes, but no indexer has caught up with it. */
    NOT_SEARCHABLE,

    /** It takes no writes: it has no owner, or most of its log's replicas are out of sync. */
    NOT_WRITABLE
}
