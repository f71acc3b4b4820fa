package tidemark.search.query;

import org.apache.lucene.search.Query;
import tidemark.core.json.JsonCursor;

/** {@code fuzzy}: the terms within a few edits of one. */
record FuzzyClause(String field, String value, Fuzziness fuzziness, FuzzyOptions options) implements Clause {

    static Clause parse(String field, JsonCursor options) {
        options.allowing("value", "fuzziness", "prefix_length", "max_expansions", "transpositions", "rewrite");
        return new FuzzyClause(
                field,
                options.required("value").string(),
                Fuzziness.parse(options).orElse(Fuzziness.AUTO),
                FuzzyOptions.parse(options, "", ""));
    }

    @Override
    public Query toQuery(QueryContext context) {
        return context.onField(
                field, found -> options.near(found.termOf("fuzzy", found.normalize(value)), fuzziness, context));
    }
}
