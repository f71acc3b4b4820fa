package tidemark.search.aggregation.tree;

/**
 * What one aggregation found on one shard, for all the enclosing buckets. Plain data that holds on to no index, and
 * that nobody changes.
 */
public interface PartialResult {}
