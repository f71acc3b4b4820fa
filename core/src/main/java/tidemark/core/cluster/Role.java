package tidemark.core.cluster;

/** A job that a node may do. A process has any mix of them. */
public enum Role {
    /** Takes clients' requests, and passes each to the nodes that can answer it. */
    API,

    /** Owns partitions of the log: decides writes, and answers real-time reads. */
    STORE,

    /** Keeps Lucene indices, and searches them. */
    INDEXER
}
