package tidemark.search.query;

import java.util.Optional;
import org.apache.lucene.search.BooleanClause.Occur;
import tidemark.core.json.JsonCursor;

/**
 * The options that turn the analyzed terms of a text into a query on a field.
 *
 * @param operator how the terms of an unquoted text are joined
 * @param lenient whether a text that does not suit a field matches nothing there, instead of causing an error
 * @param synonymPhrases whether a synonym of several words must match as a phrase
 */
record MatchOptions(
        Optional<String> analyzer,
        Occur operator,
        Optional<MinimumShouldMatch> minimumShouldMatch,
        Optional<Fuzziness> fuzziness,
        FuzzyOptions fuzzy,
        int slop,
        boolean lenient,
        boolean synonymPhrases) {

    static MatchOptions parse(JsonCursor options) {
        return new MatchOptions(
                QueryOptions.string(options, "analyzer"),
                QueryOptions.operator(options, "operator"),
                MinimumShouldMatch.parse(options),
                Fuzziness.parse(options),
                FuzzyOptions.parse(options, "", "fuzzy_"),
                QueryOptions.atLeast(0, options, "slop", 0),
                options.bool("lenient", false),
                options.bool("auto_generate_synonyms_phrase_query", true));
    }

    /**
     * Parses the options for the parts of a query string. They have no fuzziness or {@code minimum_should_match}: the
     * syntax marks the fuzzy terms, and the minimum applies to the whole query.
     */
    static MatchOptions parseForSyntax(JsonCursor options) {
        return new MatchOptions(
                QueryOptions.string(options, "analyzer"),
                QueryOptions.operator(options, "default_operator"),
                Optional.empty(),
                Optional.empty(),
                FuzzyOptions.parse(options, "fuzzy_", "fuzzy_"),
                0,
                options.bool("lenient", false),
                options.bool("auto_generate_synonyms_phrase_query", true));
    }

    /** Returns how many of the given number of terms must match. */
    int required(int terms) {
        return operator == Occur.MUST
                ? terms
                : minimumShouldMatch.map(minimum -> minimum.of(terms)).orElse(1);
    }

    MatchOptions withLenient(boolean other) {
        return new MatchOptions(analyzer, operator, minimumShouldMatch, fuzziness, fuzzy, slop, other, synonymPhrases);
    }

    MatchOptions forPhrase(int otherSlop, Optional<String> quoteAnalyzer) {
        return new MatchOptions(
                quoteAnalyzer.or(() -> analyzer),
                operator,
                minimumShouldMatch,
                fuzziness,
                fuzzy,
                otherSlop,
                lenient,
                synonymPhrases);
    }
}
