package tidemark.search.query.lucene;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.lucene.index.Term;
import org.apache.lucene.index.TermStates;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.MultiTermQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TopTermsRewrite;

/** Finds the terms of an index that fit a pattern best; among equals, the first in order. */
public final class BestTerms {
    private BestTerms() {}

    /** Each of at most {@code limit} terms with its similarity to the pattern. */
    public static Map<String, Float> of(MultiTermQuery pattern, int limit, IndexSearcher searcher) {
        Map<String, Float> found = new LinkedHashMap<>();
        TopTermsRewrite<Map<String, Float>> search = new TopTermsRewrite<>(limit) {
            @Override
            protected int getMaxSize() {
                return IndexSearcher.getMaxClauseCount();
            }

            @Override
            protected Map<String, Float> getTopLevelBuilder() {
                return found;
            }

            @Override
            protected void addClause(
                    Map<String, Float> terms, Term term, int docCount, float boost, TermStates states) {
                terms.put(term.text(), boost);
            }

            @Override
            protected Query build(Map<String, Float> terms) {
                return pattern;
            }
        };
        try {
            search.rewrite(searcher, pattern);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return found;
    }
}
