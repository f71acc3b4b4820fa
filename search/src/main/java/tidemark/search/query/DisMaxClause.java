package tidemark.search.query;

import java.util.List;
import org.apache.lucene.search.Query;
import tidemark.core.json.JsonCursor;
import tidemark.search.query.lucene.CompoundQueries;

/** {@code dis_max}: the matches of any query, scored by the best one plus a share of the others. */
record DisMaxClause(List<Clause> queries, float tieBreaker) implements Clause {

    static Clause parse(JsonCursor options, ClauseReader children) {
        options.allowing("queries", "tie_breaker").required("queries");
        return new DisMaxClause(children.readAll(options, "queries"), QueryOptions.tieBreaker(options, 0));
    }

    @Override
    public Query toQuery(QueryContext context) {
        return CompoundQueries.bestOf(
                queries.stream().map(clause -> clause.toQuery(context)).toList(), tieBreaker);
    }
}
