package tidemark.search.query;

import java.util.List;
import java.util.Optional;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.Query;
import tidemark.core.json.JsonCursor;
import tidemark.search.query.lucene.CompoundQueries;

/** {@code bool}: queries that must, should or must not match. */
record BoolClause(
        List<Clause> must,
        List<Clause> mustNot,
        List<Clause> should,
        List<Clause> filter,
        Optional<MinimumShouldMatch> minimumShouldMatch,
        boolean adjustPureNegative)
        implements Clause {

    static Clause parse(JsonCursor options, ClauseReader children) {
        options.allowing("must", "must_not", "should", "filter", "minimum_should_match", "adjust_pure_negative");
        return new BoolClause(
                children.readAll(options, "must"),
                children.readAll(options, "must_not"),
                children.readAll(options, "should"),
                children.readAll(options, "filter"),
                MinimumShouldMatch.parse(options),
                options.bool("adjust_pure_negative", true));
    }

    @Override
    public Query toQuery(QueryContext context) {
        BooleanQuery.Builder builder = new BooleanQuery.Builder();
        must.forEach(clause -> builder.add(clause.toQuery(context), Occur.MUST));
        mustNot.forEach(clause -> builder.add(clause.toQuery(context), Occur.MUST_NOT));
        should.forEach(clause -> builder.add(clause.toQuery(context), Occur.SHOULD));
        filter.forEach(clause -> builder.add(clause.toQuery(context), Occur.FILTER));
        BooleanQuery built = builder.build();
        if (built.clauses().isEmpty()) {
            return MatchAllDocsQuery.INSTANCE;
        }
        Query query = MinimumShouldMatch.apply(minimumShouldMatch, built);
        return adjustPureNegative ? CompoundQueries.withEverythingElse(query) : query;
    }
}
