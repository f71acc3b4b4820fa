package tidemark.search.analysis.chinese;

import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.Query;

/** A search analyzer for which one clause per token is the wrong query, and which builds {@code match} itself. */
public interface MatchQueryProvider {
    /**
     * The query for a text, or nothing if it has no terms.
     *
     * @param required how many of so many parts must match, by {@code operator} or {@code minimum_should_match}
     * @param word the query for one term that is a whole word in letters, which is where fuzziness applies
     */
    Optional<Query> match(String field, String text, IntUnaryOperator required, Function<Term, Query> word);
}
