package tidemark.cluster.catalog;

import tidemark.core.catalog.Alias;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.json.JsonCursor;
import tidemark.search.field.IndexSchema;
import tidemark.search.query.QueryDslParser;

/** Asks the search side about a definition before it is committed, since an indexer can refuse nothing. */
public final class IndexChecks {
    private IndexChecks() {}

    /** Gives the index back if its analyzers can be built and its fields name only those. */
    public static IndexMetadata searchable(IndexMetadata index) {
        IndexSchema.validate(index);
        return index;
    }

    /** Checks the filter's syntax alone, since the fields it names may be mapped later. */
    public static void checkFilter(Alias alias) {
        if (alias.filter() == null) {
            return;
        }
        try {
            QueryDslParser.parse(JsonCursor.of(alias.filter(), "filter", ErrorType.PARSING));
        } catch (TidemarkException e) {
            throw ErrorType.ILLEGAL_ARGUMENT
                    .failure("failed to parse filter for alias: " + e.getMessage())
                    .causedBy(e.failure())
                    .exception();
        }
    }
}
