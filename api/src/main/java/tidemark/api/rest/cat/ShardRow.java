package tidemark.api.rest.cat;

import static tidemark.api.rest.cat.Column.column;
import static tidemark.api.rest.cat.Column.extra;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import java.util.List;
import tidemark.api.indices.ShardState;
import tidemark.api.indices.Totals;
import tidemark.api.rest.cluster.NodeIdentity;
import tidemark.core.shard.ShardId;

/** A row of {@code _cat/shards}. */
record ShardRow(String index, ShardId shard, ShardState state, Figures figures, NodeIdentity node) {
    static final Column<ShardRow> INDEX = column("index,i,idx", "index name", ShardRow::index);
    static final Column<ShardRow> NUMBER = column("shard,s,sh", "shard number", row -> row.shard.number());
    static final Column<ShardRow> COPY = column("prirep,p,pr,primaryOrReplica", "always p, for primary", row -> "p");
    static final Column<ShardRow> IP = column("ip", "address of its node", row -> row.node.ip());

    static final Table<ShardRow> TABLE = new Table<>(ImmutableList.<Column<ShardRow>>builder()
            .addAll(List.of(INDEX, NUMBER, COPY))
            .add(column("state,st", "shard state", ShardRow::state))
            .add(column(
                    "docs,d,dc",
                    "searchable documents, nested ones included",
                    row -> row.figures.get(Totals::documents)))
            .add(column("store,sto", "size of its Lucene index", row -> row.figures.size()))
            .add(column("dataset", "size of its Lucene index", row -> row.figures.size()))
            .add(IP)
            .add(extra("id", "id of its node", row -> row.node.name()))
            .add(column("node,n", "name of its node", row -> row.node.name()))
            .add(extra("partition", "the partition of the log that holds it", row -> row.shard.partition()))
            .addAll(Lists.transform(Figures.EXTRA_COLUMNS, column -> column.of(ShardRow::figures)))
            .build());
}
