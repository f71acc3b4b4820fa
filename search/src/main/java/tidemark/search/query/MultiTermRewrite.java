package tidemark.search.query;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.ConstantScoreQuery;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.MultiTermQuery;
import org.apache.lucene.search.MultiTermQuery.RewriteMethod;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TermQuery;
import tidemark.core.json.JsonCursor;
import tidemark.search.query.lucene.BlendedQuery;
import tidemark.search.query.lucene.CompoundQueries;

/**
 * The {@code rewrite} option, which says how a query that expands to many terms is scored.
 *
 * @param size how many terms the {@code top_terms} kinds keep
 */
record MultiTermRewrite(Kind kind, int size) {
    static final MultiTermRewrite CONSTANT = new MultiTermRewrite(Kind.CONSTANT_SCORE_BLENDED, 0);

    private static final Pattern SIZED = Pattern.compile("(top_terms(?:_boost|_blended_freqs)?)_([1-9]\\d{0,8})");

    enum Kind {
        CONSTANT_SCORE,
        CONSTANT_SCORE_BLENDED,
        CONSTANT_SCORE_BOOLEAN,
        SCORING_BOOLEAN,
        TOP_TERMS,
        TOP_TERMS_BOOST,
        TOP_TERMS_BLENDED_FREQS
    }

    static Optional<MultiTermRewrite> parse(JsonCursor options, String key) {
        return QueryOptions.string(options, key).map(name -> {
            Matcher sized = SIZED.matcher(name);
            if (sized.matches()) {
                return new MultiTermRewrite(
                        Kind.valueOf(Ascii.toUpperCase(sized.group(1))), Integer.parseInt(sized.group(2)));
            }
            return Arrays.stream(Kind.values())
                    .filter(kind -> kind.name().equalsIgnoreCase(name) && !name.startsWith("top_terms"))
                    .map(kind -> new MultiTermRewrite(kind, 0))
                    .findFirst()
                    .orElseThrow(() -> QueryOptions.invalid(
                            options, key, "a rewrite method such as [constant_score] or [top_terms_10]"));
        });
    }

    /**
     * Builds a multi-term query with this rewrite method.
     *
     * @param description identifies the pattern among all others
     * @param pattern builds the query for a given Lucene rewrite method
     */
    Query apply(QueryContext context, String description, Function<RewriteMethod, MultiTermQuery> pattern) {
        return switch (kind) {
            case CONSTANT_SCORE -> pattern.apply(MultiTermQuery.CONSTANT_SCORE_REWRITE);
            case CONSTANT_SCORE_BLENDED -> pattern.apply(MultiTermQuery.CONSTANT_SCORE_BLENDED_REWRITE);
            case CONSTANT_SCORE_BOOLEAN -> pattern.apply(MultiTermQuery.CONSTANT_SCORE_BOOLEAN_REWRITE);
            case SCORING_BOOLEAN -> pattern.apply(MultiTermQuery.SCORING_BOOLEAN_REWRITE);
            case TOP_TERMS, TOP_TERMS_BOOST, TOP_TERMS_BLENDED_FREQS ->
                topTerms(context, description, pattern.apply(MultiTermQuery.CONSTANT_SCORE_REWRITE));
        };
    }

    private Query topTerms(QueryContext context, String description, MultiTermQuery pattern) {
        List<Term> terms = new ArrayList<>();
        List<Query> queries = new ArrayList<>();
        for (TermExpansions.Candidate candidate : context.expand(description, pattern, size)) {
            Term term = new Term(pattern.getField(), candidate.term());
            Query query =
                    kind == Kind.TOP_TERMS_BOOST ? new ConstantScoreQuery(new TermQuery(term)) : new TermQuery(term);
            context.size().addTerms(1);
            terms.add(term);
            queries.add(CompoundQueries.boosted(query, Math.max(0, candidate.similarity())));
        }
        if (terms.isEmpty()) {
            return new MatchNoDocsQuery("no term fits " + description);
        }
        Query any = CompoundQueries.anyOf(queries);
        return kind == Kind.TOP_TERMS_BLENDED_FREQS ? new BlendedQuery(any, terms) : CompoundQueries.sealed(any);
    }
}
