package tidemark.search.query;

import org.apache.lucene.search.Query;

/** A parsed query that has been checked for syntax. It is immutable and independent of any index. */
@FunctionalInterface
public interface Clause {

    /**
     * Builds the Lucene query for the context's shard, or throws if the query does not suit the index's mapping or
     * limits.
     */
    Query toQuery(QueryContext context);
}
