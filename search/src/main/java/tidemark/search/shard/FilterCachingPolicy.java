package tidemark.search.shard;

import java.io.IOException;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.QueryCachingPolicy;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.search.UsageTrackingQueryCachingPolicy;

/**
 * Lucene's policy for caching filters, extended to the terms that many searches filter by. A cached term saves a lookup
 * in each segment, and a bit set is quicker to intersect than postings. Thread-safe.
 */
final class FilterCachingPolicy implements QueryCachingPolicy {
    private final QueryCachingPolicy others = new UsageTrackingQueryCachingPolicy();

    /** Terms have their own history, because they are so many that they would push the other filters out. */
    private final QueryCachingPolicy terms = new UsageTrackingQueryCachingPolicy();

    @Override
    public void onUse(Query query) {
        if (query instanceof TermQuery term) {
            terms.onUse(standInFor(term));
        } else {
            others.onUse(query);
        }
    }

    @Override
    public boolean shouldCache(Query query) throws IOException {
        return query instanceof TermQuery term ? terms.shouldCache(standInFor(term)) : others.shouldCache(query);
    }

    /** Lucene's policy ignores term queries, so it is shown an equivalent phrase of one term. */
    private static Query standInFor(TermQuery query) {
        return new PhraseQuery(query.getTerm().field(), query.getTerm().bytes());
    }
}
