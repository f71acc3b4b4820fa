package tidemark.search.query;

import org.apache.lucene.search.Query;
import tidemark.core.json.JsonCursor;

/** {@code prefix}: the terms that start with a text. */
record PrefixClause(String field, String prefix, boolean ignoreCase, MultiTermRewrite rewrite) implements Clause {

    static Clause parse(String field, JsonCursor options) {
        options.allowing("value", "case_insensitive", "rewrite");
        return new PrefixClause(
                field,
                options.required("value").string(),
                options.bool("case_insensitive", false),
                MultiTermRewrite.parse(options, "rewrite").orElse(MultiTermRewrite.CONSTANT));
    }

    @Override
    public Query toQuery(QueryContext context) {
        context.checkPatternLength("prefix", prefix);
        return context.onField(field, found -> {
            String start = found.normalize(prefix);
            return found.startingWith(start, ignoreCase, rewrite);
        });
    }
}
