package tidemark.search.aggregation.tree;

/** Says that the shards left out buckets which might change the response, and must be asked for all of them. */
public final class InexactBucketsException extends RuntimeException {
    public InexactBucketsException() {
        super("the shards left out terms that may be among the most frequent", null, false, false);
    }
}
