package tidemark.search.query;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.Query;
import tidemark.search.query.lucene.CompoundQueries;

/** One of the fields that a text is looked for in. */
record WeightedField(QueryField field, float weight) {

    Query boost(Query query) {
        return query instanceof MatchNoDocsQuery ? query : CompoundQueries.boosted(query, weight);
    }

    /** The best of a query on each field. Empty when there are fields, and none of them gives a query. */
    static Optional<Query> bestOf(
            List<WeightedField> fields, float tieBreaker, Function<QueryField, Optional<Query>> creation) {
        List<Query> queries = fields.stream()
                .flatMap(weighted -> creation.apply(weighted.field).map(weighted::boost).stream())
                .toList();
        return queries.isEmpty() && !fields.isEmpty()
                ? Optional.empty()
                : Optional.of(CompoundQueries.bestOf(queries, tieBreaker));
    }
}
