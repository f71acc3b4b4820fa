package tidemark.search.sort;

import com.fasterxml.jackson.databind.node.ArrayNode;
import java.time.Instant;
import java.util.Objects;
import org.apache.lucene.search.SortField;
import org.jspecify.annotations.Nullable;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;
import tidemark.core.mapping.NumericType;
import tidemark.search.field.NumericFormat;

/** Sorts by numbers that do not all fit in a long or a double. The comparator holds the {@link SortValue}s directly. */
record ExactNumberSortColumn(SortField field) implements SortColumn {
    @Override
    public SortValue value(@Nullable Object compared) {
        return (SortValue) Objects.requireNonNull(compared);
    }

    @Override
    public SortValue compared(SortValue value) {
        return value;
    }

    @Override
    public void show(SortValue value, ArrayNode shown) {
        shown.add(Json.tree(
                value instanceof SortValue.Decimal large
                        ? new NumericFormat.Plain().show(large.value())
                        : value.number()));
    }

    @Override
    public SortValue read(JsonCursor shown, Instant now) {
        return SortValue.of(NumericType.parseExact(shown.string()));
    }
}
