package tidemark.search.query;

import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.Query;
import tidemark.core.json.JsonCursor;

/** What a text matches when analysis leaves nothing of it. */
enum ZeroTermsOption {
    NONE,
    ALL;

    static ZeroTermsOption parse(JsonCursor options) {
        return options.oneOf("zero_terms_query", NONE);
    }

    Query query() {
        return this == ALL ? MatchAllDocsQuery.INSTANCE : new MatchNoDocsQuery("the text has no terms");
    }
}
