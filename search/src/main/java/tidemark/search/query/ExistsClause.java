package tidemark.search.query;

import java.util.List;
import org.apache.lucene.search.ConstantScoreQuery;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.Query;
import tidemark.core.json.JsonCursor;
import tidemark.search.query.lucene.CompoundQueries;

/** {@code exists}: the documents with a value in a field, in any field of an object, or in any that fits a pattern. */
record ExistsClause(String pattern) implements Clause {

    static Clause parse(JsonCursor options) {
        String pattern = options.allowing("field").required("field").string();
        if (pattern.isEmpty()) {
            throw options.error("[exists] requires a field name");
        }
        return new ExistsClause(pattern);
    }

    @Override
    public Query toQuery(QueryContext context) {
        if (pattern.equals("_version")) {
            return MatchAllDocsQuery.INSTANCE;
        }
        List<QueryField> fields = context.fields(pattern);
        List<Query> queries = (fields.isEmpty() ? context.fields(pattern + ".*") : fields)
                .stream().map(QueryField::exists).toList();
        return queries.isEmpty()
                ? new MatchNoDocsQuery("no field fits [" + pattern + "]")
                : new ConstantScoreQuery(CompoundQueries.anyOf(queries));
    }
}
