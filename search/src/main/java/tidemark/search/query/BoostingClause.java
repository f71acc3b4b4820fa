package tidemark.search.query;

import org.apache.lucene.queries.function.FunctionScoreQuery;
import org.apache.lucene.search.Query;
import tidemark.core.json.JsonCursor;

/** {@code boosting}: the matches of one query, scored lower where another matches too. */
record BoostingClause(Clause positive, Clause negative, float negativeBoost) implements Clause {

    static Clause parse(JsonCursor options, ClauseReader children) {
        options.allowing("positive", "negative", "negative_boost").required("negative_boost");
        return new BoostingClause(
                children.read(options.required("positive")),
                children.read(options.required("negative")),
                QueryOptions.notNegative(options, "negative_boost", 0));
    }

    @Override
    public Query toQuery(QueryContext context) {
        return FunctionScoreQuery.boostByQuery(positive.toQuery(context), negative.toQuery(context), negativeBoost);
    }
}
