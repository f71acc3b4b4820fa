package tidemark.core.cluster;

/** The health of one partition, ordered from best to worst. */
public enum HealthStatus {
    /** The partition has every copy that the available brokers and nodes allow. */
    HEALTHY,

    /** The partition has every copy, but accepts only deletes, because a node's disk is nearly full. */
    LOW_DISK,

    /** The partition is available, but a Kafka replica, its standby or a searchable copy is missing or behind. */
    UNDER_REPLICATED,

    /** The partition accepts writes, but no indexer has caught up with it. */
    NOT_SEARCHABLE,

    /** The partition accepts no writes: it has no owner, or no majority of its Kafka replicas is in sync. */
    NOT_WRITABLE
}
