package tidemark.search.query;

import java.util.Optional;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.FuzzyQuery;
import org.apache.lucene.search.Query;
import tidemark.core.json.JsonCursor;

/** The options for expanding a term to similarly spelled terms. Their names differ between queries. */
record FuzzyOptions(int prefixLength, int maxExpansions, boolean transpositions, Optional<MultiTermRewrite> rewrite) {
    private static final int MAX_TERM_CHARS = 255;

    /**
     * Parses the options under the names that a query uses for them.
     *
     * @param limitsPrefix the prefix of {@code prefix_length} and {@code max_expansions}
     * @param methodPrefix the prefix of {@code transpositions} and {@code rewrite}
     */
    static FuzzyOptions parse(JsonCursor options, String limitsPrefix, String methodPrefix) {
        return new FuzzyOptions(
                QueryOptions.atLeast(0, options, limitsPrefix + "prefix_length", 0),
                QueryOptions.atLeast(1, options, limitsPrefix + "max_expansions", FuzzyQuery.defaultMaxExpansions),
                options.bool(methodPrefix + "transpositions", true),
                MultiTermRewrite.parse(options, methodPrefix + "rewrite"));
    }

    Query near(Term term, Fuzziness fuzziness, QueryContext context) {
        int length = term.text().length();
        if (length > MAX_TERM_CHARS) {
            throw QueryFailures.limit(
                    "a fuzzy term may have at most [" + MAX_TERM_CHARS + "] characters, but has [" + length + "]");
        }
        // The automaton has states for each character, and from each of them a transition for every other.
        context.size().addTerms(length + length * length / 16);
        int edits = fuzziness.editsFor(term.text());
        String description =
                term + "~" + edits + " prefix_length=" + prefixLength + " transpositions=" + transpositions;
        return rewrite.orElse(new MultiTermRewrite(MultiTermRewrite.Kind.TOP_TERMS_BLENDED_FREQS, maxExpansions))
                .apply(
                        context,
                        description,
                        method -> new FuzzyQuery(term, edits, prefixLength, maxExpansions, transpositions, method));
    }
}
