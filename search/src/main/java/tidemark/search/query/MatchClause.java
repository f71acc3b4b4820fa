package tidemark.search.query;

import com.google.common.collect.ImmutableList;
import java.util.List;
import org.apache.lucene.search.Query;
import tidemark.core.json.JsonCursor;

/** {@code match}, {@code match_phrase} and their prefix forms: an analyzed text in one field. */
record MatchClause(String field, String text, MatchKind kind, MatchOptions options, ZeroTermsOption zeroTerms)
        implements Clause {
    private static final ImmutableList<String> TERM_KEYS = ImmutableList.of(
            "query",
            "analyzer",
            "operator",
            "minimum_should_match",
            "fuzziness",
            "prefix_length",
            "max_expansions",
            "fuzzy_transpositions",
            "fuzzy_rewrite");
    private static final ImmutableList<String> PHRASE_KEYS =
            ImmutableList.of("query", "analyzer", "slop", "zero_terms_query");

    /** The options of {@code match}. */
    static final List<String> KEYS =
            QueryOptions.keys(TERM_KEYS, "lenient", "zero_terms_query", "auto_generate_synonyms_phrase_query");

    static Clause parse(String field, JsonCursor options) {
        return of(field, MatchKind.TERMS, options.allowing(KEYS));
    }

    static Clause parseBoolPrefix(String field, JsonCursor options) {
        return of(field, MatchKind.BOOL_PREFIX, options.allowing(TERM_KEYS));
    }

    static Clause parsePhrase(String field, JsonCursor options) {
        return of(field, MatchKind.PHRASE, options.allowing(PHRASE_KEYS));
    }

    static Clause parsePhrasePrefix(String field, JsonCursor options) {
        return of(field, MatchKind.PHRASE_PREFIX, options.allowing(QueryOptions.keys(PHRASE_KEYS, "max_expansions")));
    }

    private static Clause of(String field, MatchKind kind, JsonCursor options) {
        return new MatchClause(
                field,
                options.required("query").string(),
                kind,
                MatchOptions.parse(options),
                ZeroTermsOption.parse(options));
    }

    @Override
    public Query toQuery(QueryContext context) {
        options.analyzer().ifPresent(context::analyzer);
        return context.onField(
                field,
                found -> new TextQueryBuilder(options, context)
                        .match(found, kind, text)
                        .orElseGet(zeroTerms::query));
    }
}
