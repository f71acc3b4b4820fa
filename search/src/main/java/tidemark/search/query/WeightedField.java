package tidemark.search.query;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.Query;
import tidemark.search.query.lucene.CompoundQueries;

/** A field that a full-text query searches, with its boost. */
record WeightedField(QueryField field, float weight) {

    Query boost(Query query) {
        return query instanceof MatchNoDocsQuery ? query : CompoundQueries.boosted(query, weight);
    }

    /**
     * Builds a query on each field and scores by the best. Returns empty if there are fields but none yields a query.
     */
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
