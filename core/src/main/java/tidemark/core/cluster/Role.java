package tidemark.core.cluster;

/** A role of a node. A node may have any combination of roles. */
public enum Role {
    /** Takes clients' requests, and passes each to the nodes that can answer it. */
    API,

    /** Owns partitions of the log: decides writes, and answers real-time reads. */
    STORE,

    /** Keeps Lucene indices, and searches them. */
    INDEXER
}
