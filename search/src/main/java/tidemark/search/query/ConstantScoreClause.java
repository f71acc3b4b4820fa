package tidemark.search.query;

import org.apache.lucene.search.ConstantScoreQuery;
import org.apache.lucene.search.Query;
import tidemark.core.json.JsonCursor;

/** {@code constant_score}: the matches of a filter, all with the same score. */
record ConstantScoreClause(Clause filter) implements Clause {

    static Clause parse(JsonCursor options, ClauseReader children) {
        return new ConstantScoreClause(children.read(options.allowing("filter").required("filter")));
    }

    @Override
    public Query toQuery(QueryContext context) {
        return new ConstantScoreQuery(filter.toQuery(context));
    }
}
