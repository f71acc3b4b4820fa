package tidemark.api.rest.cat;

import static tidemark.api.rest.cat.CatColumn.column;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tidemark.core.catalog.Alias;

/** A row of {@code _cat/aliases}. */
record AliasRow(String name, String index, Alias alias) {
    static final CatTable<AliasRow> TABLE = new CatTable<>(List.of(
            column("alias,a", "alias name", AliasRow::name),
            column("index,i,idx", "index it points to", AliasRow::index),
            column("filter,f,fi", "* if it has a filter", row -> row.alias.filter() == null ? "-" : "*"),
            column("routing.index,ri,routingIndex", "routing of writes", row -> orDash(row.alias.indexRouting())),
            column("routing.search,rs,routingSearch", "routing of searches", row -> orDash(row.alias.searchRouting())),
            column(
                    "is_write_index,w,isWriteIndex",
                    "whether writes go to this index",
                    row -> orDash(row.alias.writeIndex()))));

    private static String orDash(@Nullable Object option) {
        return Objects.toString(option, "-");
    }
}
