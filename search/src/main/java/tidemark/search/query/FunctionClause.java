package tidemark.search.query;

import tidemark.search.query.lucene.ScoreFunction;

/** A parsed function of {@code function_score}, which is independent of any index. */
@FunctionalInterface
interface FunctionClause {
    ScoreFunction toFunction(QueryContext context);
}
