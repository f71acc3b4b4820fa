package tidemark.search.query;

import com.google.common.base.Ascii;
import java.io.StringReader;
import java.time.ZoneId;
import java.util.Optional;
import org.apache.lucene.queryparser.charstream.FastCharStream;
import org.apache.lucene.queryparser.classic.ParseException;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.queryparser.classic.QueryParserConstants;
import org.apache.lucene.queryparser.classic.QueryParserTokenManager;
import org.apache.lucene.queryparser.classic.Token;
import org.apache.lucene.queryparser.classic.TokenMgrError;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.Query;
import tidemark.core.error.ErrorType;
import tidemark.core.json.JsonCursor;

/** {@code query_string}: a query in Lucene's strict syntax. */
record QueryStringClause(
        QueryStringOptions syntax,
        MultiMatchType type,
        float tieBreaker,
        Optional<String> quoteAnalyzer,
        int phraseSlop,
        Fuzziness fuzziness,
        boolean allowLeadingWildcard,
        int workLimit,
        MultiTermRewrite rewrite,
        Optional<ZoneId> timeZone,
        boolean escape)
        implements Clause {

    static Clause parse(JsonCursor options) {
        QueryStringOptions syntax = QueryStringOptions.parse(
                options,
                "default_field",
                "type",
                "tie_breaker",
                "quote_analyzer",
                "phrase_slop",
                "fuzziness",
                "fuzzy_rewrite",
                "allow_leading_wildcard",
                "max_determinized_states",
                "rewrite",
                "time_zone",
                "escape",
                "enable_position_increments");
        if (!options.bool("enable_position_increments", true)) {
            throw options.error("[query_string] does not support [enable_position_increments] being false");
        }
        MultiMatchType type = options.oneOf("type", MultiMatchType.BEST_FIELDS);
        return new QueryStringClause(
                syntax,
                type,
                type.tieBreaker(options),
                QueryOptions.string(options, "quote_analyzer"),
                QueryOptions.atLeast(0, options, "phrase_slop", 0),
                Fuzziness.parse(options).orElse(Fuzziness.AUTO),
                options.bool("allow_leading_wildcard", true),
                RegexpClause.workLimit(options),
                MultiTermRewrite.parse(options, "rewrite").orElse(MultiTermRewrite.CONSTANT),
                RangeClause.timeZone(options),
                options.bool("escape", false));
    }

    @Override
    public Query toQuery(QueryContext context) {
        quoteAnalyzer.ifPresent(context::analyzer);
        QueryStringParser parser = new QueryStringParser(this, context);
        String text = escape ? QueryParser.escape(syntax.text()) : syntax.text();
        if (text.isBlank()) {
            return new MatchNoDocsQuery("the query string is empty");
        }
        try {
            checkSize(text);
            return MinimumShouldMatch.apply(syntax.minimumShouldMatch(), parser.parse(text));
        } catch (ParseException | TokenMgrError e) {
            if (e.getCause() instanceof IndexSearcher.TooManyClauses) {
                throw QueryFailures.tooManyClauses();
            }
            String complaint = Ascii.truncate(String.valueOf(e.getMessage()), 1000, "...");
            throw ErrorType.QUERY_SHARD
                    .failure("Failed to parse query [" + Ascii.truncate(text, 1000, "...") + "]")
                    .causedBy(ErrorType.PARSE.failure(complaint))
                    .exception();
        }
    }

    /**
     * Checks the text's size with the lexer alone, because the parser recurses on parentheses and counts clauses too
     * late.
     */
    private static void checkSize(String text) {
        QueryParserTokenManager lexer = new QueryParserTokenManager(new FastCharStream(new StringReader(text)));
        int depth = 0;
        int tokens = 0;
        for (Token token = lexer.getNextToken(); token.kind != QueryParserConstants.EOF; token = lexer.getNextToken()) {
            depth += token.kind == QueryParserConstants.LPAREN ? 1 : token.kind == QueryParserConstants.RPAREN ? -1 : 0;
            if (depth > QueryDslParser.MAX_DEPTH) {
                throw QueryStringOptions.tooDeep();
            }
            // Every clause takes fewer than ten tokens, so this many tokens must be too many clauses.
            if (++tokens > 10 * IndexSearcher.getMaxClauseCount()) {
                throw QueryFailures.tooManyClauses();
            }
        }
    }
}
