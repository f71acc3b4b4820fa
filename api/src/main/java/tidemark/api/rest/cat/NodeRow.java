package tidemark.api.rest.cat;

import static tidemark.api.rest.cat.CatColumn.column;
import static tidemark.api.rest.cat.CatColumn.extra;

import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import tidemark.core.cluster.NodeInfo;
import tidemark.core.cluster.NodeStatus;
import tidemark.core.cluster.Role;

/** A row of {@code _cat/nodes}. */
record NodeRow(NodeStatus status) {
    static final CatTable<NodeRow> TABLE = new CatTable<>(List.of(
            column("ip,i", "its host", row -> row.node().url().getHost()),
            column(
                    "http_address,http",
                    "where it takes requests",
                    row -> row.node().url().getAuthority()),
            column(
                    "node.role,r,role",
                    "any of api, store and indexer",
                    row -> String.join(",", row.node().roleNames())),
            column(
                    "replica_set,rs",
                    "the searchable copy that it holds a share of",
                    row -> row.node().has(Role.INDEXER) ? row.node().replicaSet() : "-"),
            column(
                    "owns",
                    "the partitions that it owns",
                    row -> listed(row.status.owned().keySet())),
            column("standby", "the partitions that it is a standby for", row -> listed(row.status.standbys())),
            column(
                    "indexes",
                    "the partitions that it indexes",
                    row -> listed(row.status.indexed().keySet())),
            extra("id,nodeId", "the id of this run of it", row -> row.node().run()),
            column("name,n", "its name", row -> row.node().name())));

    private NodeInfo node() {
        return status.node();
    }

    private static String listed(Collection<Integer> partitions) {
        return partitions.isEmpty()
                ? "-"
                : partitions.stream().sorted().map(String::valueOf).collect(Collectors.joining(","));
    }
}
