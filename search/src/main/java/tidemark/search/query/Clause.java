package tidemark.search.query;

import org.apache.lucene.search.Query;

/** A query as the user wrote it: checked for form, immutable, and tied to no index. */
@FunctionalInterface
public interface Clause {

    /** The Lucene query for the context's shard. Refuses what does not fit the index's mapping or limits. */
    Query toQuery(QueryContext context);
}
