package tidemark.api.rest.cat;

import static tidemark.api.rest.cat.CatColumn.column;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import tidemark.cluster.health.ClusterHealth;
import tidemark.cluster.health.ShardState;

/** The row of {@code _cat/health}. */
record HealthRow(Instant now, String cluster, ClusterHealth health) {
    private static final List<CatColumn<HealthRow>> COLUMNS = List.of(
            TimeColumns.EPOCH.of(HealthRow::now),
            TimeColumns.TIMESTAMP.of(HealthRow::now),
            column("cluster,cl", "cluster name", HealthRow::cluster),
            column("status,st", "health status", row -> row.health.status().label()),
            column("node.total,nt,nodeTotal", "number of nodes", row -> row.health.nodes()),
            column("node.data,nd,nodeData", "number of nodes that hold data", row -> row.health.dataNodes()),
            column("shards,sh,shards.total", "shards that serve", row -> row.health.count(ShardState.STARTED)),
            column("pri,p,shards.primary", "shards that serve", row -> row.health.count(ShardState.STARTED)),
            column("relo,r,shards.relocating", "always 0: a shard never leaves its partition", row -> 0),
            column(
                    "init,i,shards.initializing",
                    "shards whose indexer is catching up",
                    row -> row.health.count(ShardState.INITIALIZING)),
            column(
                    "unassign,u,shards.unassigned",
                    "shards without an owner",
                    row -> row.health.count(ShardState.UNASSIGNED)),
            column("unassign.pri,up", "shards without an owner", row -> row.health.count(ShardState.UNASSIGNED)),
            column("pending_tasks,pt,pendingTasks", "always 0: catalog changes do not queue", row -> 0),
            column("max_task_wait_time,mtwt", "always -", row -> "-"),
            column(
                    "active_shards_percent,asp",
                    "share of the shards that serve",
                    row -> String.format(Locale.ROOT, "%.1f%%", row.health.activePercent())));

    static final CatTable<HealthRow> TABLE = new CatTable<>(COLUMNS);
    static final CatTable<HealthRow> TABLE_WITHOUT_TIME = new CatTable<>(COLUMNS.subList(2, COLUMNS.size()));
}
