package tidemark.search.query;

import java.util.Optional;
import org.apache.lucene.search.BooleanClause.Occur;
import tidemark.core.json.JsonCursor;

/**
 * How a text becomes a query on a field, once the field's analyzer has cut it into terms.
 *
 * @param operator how the terms of an unquoted text are joined
 * @param lenient whether a text that does not fit a field matches nothing there, and is no error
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

    /** For the pieces of a query string, which says itself what is fuzzy and counts its own clauses. */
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

    /** How many of so many terms must match. */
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
