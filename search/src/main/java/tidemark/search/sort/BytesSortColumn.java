package tidemark.search.sort;

import com.fasterxml.jackson.databind.node.ArrayNode;
import java.time.Instant;
import java.util.function.Function;
import org.apache.lucene.search.SortField;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;
import tidemark.core.json.JsonCursor;

/** Sorts by keywords or IP addresses, which {@code shower} formats and {@code reader} parses. */
record BytesSortColumn(SortField field, Function<BytesRef, String> shower, Function<String, BytesRef> reader)
        implements SortColumn {

    @Override
    public @Nullable BytesRef compared(SortValue value) {
        return value instanceof SortValue.Bytes bytes ? new BytesRef(bytes.value()) : null;
    }

    @Override
    public void show(SortValue value, ArrayNode shown) {
        BytesRef bytes = compared(value);
        shown.add(bytes == null ? null : shower.apply(bytes));
    }

    @Override
    public SortValue read(JsonCursor shown, Instant now) {
        return SortValue.of(shown.node().isNull() ? null : reader.apply(shown.string()));
    }
}
