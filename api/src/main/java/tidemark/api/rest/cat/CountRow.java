package tidemark.api.rest.cat;

import static tidemark.api.rest.cat.CatColumn.column;

import java.time.Instant;
import java.util.List;

/** The row of {@code _cat/count}. */
record CountRow(Instant now, long count) {
    static final CatTable<CountRow> TABLE = new CatTable<>(List.of(
            TimeColumns.EPOCH.of(CountRow::now),
            TimeColumns.TIMESTAMP.of(CountRow::now),
            column("count,dc,docs.count,docsCount", "searchable documents", row -> Long.toString(row.count))));
}
