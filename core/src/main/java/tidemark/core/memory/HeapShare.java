package tidemark.core.memory;

/**
 * The uses of a node's heap that grow with load or data, each with the most that it may take. What they leave is for the
 * embedded broker, the Kafka clients and the garbage collector.
 */
public enum HeapShare {
    /** Connections, requests, searches and replies, which the {@link MemoryBudget} counts. */
    REQUESTS(42),
    /**
     * Mappings, and what Lucene keeps for each shard and each field of one segment. They may also take up to 5/8 of the
     * share of requests.
     */
    INDICES(14),
    /** What Lucene keeps for each field of a shard's further segments. Past it, idle shards are merged. */
    EXTRA_SEGMENTS(4),
    /** Documents that Lucene has indexed and not yet written to a segment. */
    INDEXING_BUFFERS(10),
    FIELDDATA(5),
    FILTER_CACHE(2),
    GLOBAL_ORDINALS(2),
    /** The Bloom filters that spare the first load of a new index its look-ups. */
    ID_FILTERS(1);

    private final int percent;

    HeapShare(int percent) {
        this.percent = percent;
    }

    public long bytes() {
        return Runtime.getRuntime().maxMemory() / 100 * percent;
    }
}
