package tidemark.search.analysis.chinese;

import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.Query;

/**
 * A search analyzer that builds {@code match} queries itself, because one clause for each token would be the wrong
 * query.
 */
public interface MatchQueryProvider {
    /**
     * Builds the query for a text, or returns empty if the text has no terms.
     *
     * @param required maps the number of parts to how many must match, according to {@code operator} or
     *     {@code minimum_should_match}
     * @param word builds the query for a whole alphabetic word, which is where fuzziness applies
     */
    Optional<Query> match(String field, String text, IntUnaryOperator required, Function<Term, Query> word);
}
