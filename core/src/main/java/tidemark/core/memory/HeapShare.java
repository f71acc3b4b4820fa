package tidemark.core.memory;

/**
 * The percentage of a node's heap that each use may take. The remainder is for the embedded broker, the Kafka clients
 * and the garbage collector.
 */
public enum HeapShare {
    /** Connections, requests, searches and replies, which the {@link MemoryBudget} counts. */
    REQUESTS(42),
    /**
     * Mappings, and what Lucene keeps for each shard and for each field of one segment. Indices may also borrow up to
     * 5/8 of {@link #REQUESTS}.
     */
    INDICES(14),
    /**
     * What Lucene keeps for each field of a shard's additional segments. When this share is exceeded, idle shards are
     * merged.
     */
    EXTRA_SEGMENTS(4),
    /** Documents that Lucene has indexed and not yet written to a segment. */
    INDEXING_BUFFERS(10),
    /** The HNSW graph that a merge is building. */
    VECTOR_GRAPH(5),
    FIELDDATA(5),
    FILTER_CACHE(1),
    /** The structures that speed up ranges and leading wildcards on the fields where they are used often. */
    FILTER_INDEXES(2),
    /** The values of the fields that aggregations read most. Searches that decode them may hold half as much again. */
    DECODED_COLUMNS(2),
    /** The stored fields of frequent hits. */
    DOCUMENT_CACHE(1),
    /** The documents that are often read by id. */
    REALTIME_GET_CACHE(1),
    /** The Redis keys, and the pages of their collections, that are in use. */
    KEY_CACHE(4),
    /** The results of shards' query phases. */
    REQUEST_CACHE(1),
    GLOBAL_ORDINALS(2),
    /** The shards' latest changes, which indexers take from the owner before the changelog has them. */
    RECENT_CHANGES(1),
    /** Bloom filters of the ids in new indices. They let an initial load skip the lookup for an existing document. */
    ID_FILTERS(1);

    private final int percent;

    HeapShare(int percent) {
        this.percent = percent;
    }

    public long bytes() {
        return Runtime.getRuntime().maxMemory() / 100 * percent;
    }
}
