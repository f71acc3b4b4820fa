package tidemark.search.query;

import tidemark.search.query.lucene.ScoreFunction;

/** A function of {@code function_score} as the user wrote it, tied to no index. */
@FunctionalInterface
interface FunctionClause {
    ScoreFunction toFunction(QueryContext context);
}
