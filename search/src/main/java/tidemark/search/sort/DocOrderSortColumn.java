package tidemark.search.sort;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.math.LongMath;
import java.time.Instant;
import java.util.Objects;
import org.apache.lucene.search.SortField;
import org.jspecify.annotations.Nullable;
import tidemark.core.json.JsonCursor;

/**
 * Sorts by doc ID, for {@code _doc} and {@code _shard_doc}.
 *
 * @param first the value of the shard's first document
 * @param documents how many doc IDs the shard uses
 */
record DocOrderSortColumn(SortField field, long first, int documents) implements SortColumn {

    @Override
    public SortValue value(@Nullable Object compared) {
        return new SortValue.Whole(first + (Integer) Objects.requireNonNull(compared));
    }

    /**
     * Converts a sort value to a doc ID. A value from another shard lies before or after every document of this one.
     */
    @Override
    public Object compared(SortValue value) {
        return Math.clamp(LongMath.saturatedSubtract(((SortValue.Whole) value).value(), first), -1, documents);
    }

    @Override
    public void show(SortValue value, ArrayNode shown) {
        shown.add(((SortValue.Whole) value).value());
    }

    @Override
    public SortValue read(JsonCursor shown, Instant now) {
        return new SortValue.Whole(shown.longValue());
    }
}
