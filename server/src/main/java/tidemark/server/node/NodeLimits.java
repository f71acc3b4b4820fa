package tidemark.server.node;

import tidemark.cluster.search.SearchLimits;

/**
 * Limits that users cannot set, and that tests lower in order to reach them.
 *
 * @param shardDocuments the number of Lucene documents at which a shard takes only deletes
 */
public record NodeLimits(long shardDocuments, SearchLimits search) {
    /** Lucene's own limit is 147 million higher, which leaves room for the writes that are not yet indexed. */
    private static final long SHARD_DOCUMENTS = 2_000_000_000;

    public static final NodeLimits DEFAULT = new NodeLimits(
            SHARD_DOCUMENTS, SearchLimits.forProcessors(Runtime.getRuntime().availableProcessors()));
}
