package tidemark.search.query;

import java.util.List;
import tidemark.core.json.JsonCursor;

/** Reads the queries that another one holds, keeping count of how deep they nest. */
@FunctionalInterface
interface ClauseReader {
    Clause read(JsonCursor query);

    /** The query or the array of queries under a key, which may be absent. */
    default List<Clause> readAll(JsonCursor parent, String key) {
        return parent.optional(key).map(JsonCursor::oneOrMany).orElse(List.of()).stream()
                .map(this::read)
                .toList();
    }
}
