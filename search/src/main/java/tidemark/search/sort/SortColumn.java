package tidemark.search.sort;

import com.fasterxml.jackson.databind.node.ArrayNode;
import java.time.Instant;
import org.apache.lucene.search.SortField;
import org.jspecify.annotations.Nullable;
import tidemark.core.json.JsonCursor;

/** A sort key on one shard: how Lucene compares by it, and how its values travel to the client and back. */
sealed interface SortColumn permits NumberSortColumn, ExactNumberSortColumn, BytesSortColumn, DocOrderSortColumn {

    SortField field();

    /** From what the field's comparator holds. */
    default SortValue value(@Nullable Object compared) {
        return SortValue.of(compared);
    }

    /** The inverse of {@link #value}. */
    @Nullable
    Object compared(SortValue value);

    /** Adds the value to a hit's {@code sort}. */
    void show(SortValue value, ArrayNode shown);

    /** The inverse of {@link #show}, for {@code search_after}. */
    SortValue read(JsonCursor shown, Instant now);
}
