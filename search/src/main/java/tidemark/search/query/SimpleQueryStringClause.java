package tidemark.search.query;

import static java.util.Map.entry;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.lucene.queryparser.simple.SimpleQueryParser;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;
import tidemark.core.json.JsonCursor;

/** {@code simple_query_string}: a query in a lenient syntax that never causes a parse error. */
record SimpleQueryStringClause(QueryStringOptions syntax, int flags) implements Clause {
    private static final Map<String, Integer> FLAGS = Map.ofEntries(
            entry("ALL", -1),
            entry("NONE", 0),
            entry("AND", SimpleQueryParser.AND_OPERATOR),
            entry("NOT", SimpleQueryParser.NOT_OPERATOR),
            entry("OR", SimpleQueryParser.OR_OPERATOR),
            entry("PREFIX", SimpleQueryParser.PREFIX_OPERATOR),
            entry("PHRASE", SimpleQueryParser.PHRASE_OPERATOR),
            entry("PRECEDENCE", SimpleQueryParser.PRECEDENCE_OPERATORS),
            entry("ESCAPE", SimpleQueryParser.ESCAPE_OPERATOR),
            entry("WHITESPACE", SimpleQueryParser.WHITESPACE_OPERATOR),
            entry("FUZZY", SimpleQueryParser.FUZZY_OPERATOR),
            entry("NEAR", SimpleQueryParser.NEAR_OPERATOR),
            entry("SLOP", SimpleQueryParser.NEAR_OPERATOR));

    /**
     * Each change of operator nests everything before it one level deeper, so more levels are allowed than for
     * parentheses.
     */
    private static final int MAX_LEVELS = 4 * QueryDslParser.MAX_DEPTH;

    static Clause parse(JsonCursor options) {
        return new SimpleQueryStringClause(
                QueryStringOptions.parse(options, "flags"), QueryOptions.flags(options, FLAGS));
    }

    @Override
    public Query toQuery(QueryContext context) {
        checkParentheses();
        Query query = new Parser(context).parse(syntax.text());
        checkLevels(query, 1);
        return MinimumShouldMatch.apply(syntax.minimumShouldMatch(), query);
    }

    private void checkParentheses() {
        String text = syntax.text();
        int depth = 0;
        for (int i = 0; i < text.length() && (flags & SimpleQueryParser.PRECEDENCE_OPERATORS) != 0; i++) {
            char character = text.charAt(i);
            if (character == '\\' && (flags & SimpleQueryParser.ESCAPE_OPERATOR) != 0) {
                i++;
            } else if (character == ')') {
                depth = Math.max(0, depth - 1);
            } else if (character == '(' && ++depth > QueryDslParser.MAX_DEPTH) {
                throw QueryStringOptions.tooDeep();
            }
        }
    }

    private static void checkLevels(Query query, int level) {
        if (level > MAX_LEVELS) {
            throw QueryFailures.limit(
                    "the query string changes between operators more than [" + MAX_LEVELS + "] times");
        }
        if (query instanceof BooleanQuery bool) {
            bool.clauses().forEach(clause -> checkLevels(clause.query(), level + 1));
        }
    }

    private final class Parser extends SimpleQueryParser {
        private final QueryContext context;
        private final TextQueryBuilder matcher;
        private final List<WeightedField> fields;
        private int pieces;

        Parser(QueryContext context) {
            super(QueryField.UNANALYZED, Map.of(), SimpleQueryStringClause.this.flags);
            this.context = context;
            this.matcher = syntax.matcher(context);
            this.fields = syntax.fields().resolve(context);
            setDefaultOperator(matcher.options().operator());
        }

        @Override
        protected @Nullable Query newDefaultQuery(String text) {
            return inEach(fields, 1, field -> matcher.match(field, MatchKind.TERMS, text));
        }

        @Override
        protected @Nullable Query newFuzzyQuery(String text, int edits) {
            return inEach(fields, 1, field -> matcher.near(field, text, Fuzziness.edits(edits)));
        }

        @Override
        protected @Nullable Query newPhraseQuery(String text, int slop) {
            TextQueryBuilder phrases =
                    new TextQueryBuilder(matcher.options().forPhrase(slop, Optional.empty()), context);
            return inEach(syntax.quoted(fields, context), 0, field -> phrases.match(field, MatchKind.PHRASE, text));
        }

        @Override
        protected @Nullable Query newPrefixQuery(String text) {
            return inEach(
                    fields,
                    1,
                    field -> matcher.startingWith(field, text, syntax.analyzeWildcard(), MultiTermRewrite.CONSTANT));
        }

        private @Nullable Query inEach(
                List<WeightedField> searched, float tieBreaker, Function<QueryField, Optional<Query>> creation) {
            if (++pieces > IndexSearcher.getMaxClauseCount()) {
                throw QueryFailures.tooManyClauses();
            }
            return WeightedField.bestOf(searched, tieBreaker, creation).orElse(null);
        }
    }
}
