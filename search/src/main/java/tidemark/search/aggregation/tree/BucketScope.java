package tidemark.search.aggregation.tree;

/** Says which of its buckets a shard must return so that the response is exact. */
public enum BucketScope {
    /** The search has no other shard, so this one's counts are final. */
    SOLE_SHARD,

    /**
     * The shard may leave out terms that are far rarer than its most frequent ones. If they might have mattered, the
     * reduction throws an {@link InexactBucketsException}.
     */
    FREQUENT_TERMS,

    /** The shard returns every bucket that could affect the response. */
    EXHAUSTIVE
}
