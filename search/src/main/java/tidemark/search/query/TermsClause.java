package tidemark.search.query;

import java.util.List;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.Query;
import tidemark.core.json.JsonCursor;

/** {@code terms}: any of several exact values. */
record TermsClause(String field, List<String> values) implements Clause {

    static Clause parse(JsonCursor options) {
        JsonCursor field = QueryOptions.onlyField(options, List.of());
        if (field.node().isObject()) {
            TermsLookup lookup = TermsLookup.parse(field);
            return context -> {
                throw QueryFailures.cannotCreate("terms cannot be looked up in [" + lookup.index() + "] from here");
            };
        }
        if (!field.node().isArray()) {
            throw options.error("[terms] query does not support [" + field.name() + "]: expected an array or a lookup");
        }
        return new TermsClause(field.name(), field.strings());
    }

    @Override
    public Query toQuery(QueryContext context) {
        context.checkTermsCount("Terms", values.size());
        return values.isEmpty()
                ? new MatchNoDocsQuery("no terms")
                : context.onField(field, found -> found.anyOf(values));
    }
}
