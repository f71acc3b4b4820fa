package tidemark.search.query;

import java.util.List;
import org.apache.lucene.search.Query;
import tidemark.core.json.JsonCursor;

/** {@code ids}: the documents with these ids. */
record IdsClause(List<String> ids) implements Clause {

    static Clause parse(JsonCursor options) {
        return new IdsClause(options.allowing("values")
                .optional("values")
                .map(JsonCursor::strings)
                .orElse(List.of()));
    }

    @Override
    public Query toQuery(QueryContext context) {
        context.checkTermsCount("Ids", ids.size());
        return context.onField("_id", field -> field.anyOf(ids));
    }
}
