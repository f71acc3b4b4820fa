package tidemark.search.sort;

import com.fasterxml.jackson.databind.node.ArrayNode;
import java.time.Instant;
import org.apache.lucene.search.SortField;
import org.jspecify.annotations.Nullable;
import tidemark.core.json.JsonCursor;

/**
 * A sort key resolved on one shard. It gives Lucene's sort field, and converts sort values to and from the client's
 * form.
 */
sealed interface SortColumn permits NumberSortColumn, ExactNumberSortColumn, BytesSortColumn, DocOrderSortColumn {

    SortField field();

    /** Converts a value from the field's comparator to a sort value. */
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
