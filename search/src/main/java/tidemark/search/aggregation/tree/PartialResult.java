package tidemark.search.aggregation.tree;

/**
 * One aggregation's result on one shard, for all parent buckets. It is plain data that holds no reference to the index
 * and must not be modified.
 */
public interface PartialResult {}
