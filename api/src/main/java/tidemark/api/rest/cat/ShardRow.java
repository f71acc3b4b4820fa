package tidemark.api.rest.cat;

import static tidemark.api.rest.cat.CatColumn.column;
import static tidemark.api.rest.cat.CatColumn.extra;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tidemark.cluster.health.ShardState;
import tidemark.cluster.health.ShardTotals;
import tidemark.core.cluster.ClusterView;
import tidemark.core.cluster.NodeInfo;
import tidemark.core.shard.ShardId;

/** A row of {@code _cat/shards}. Its node is the shard's owner. */
record ShardRow(String index, ShardId shard, RowStatistics statistics, ClusterView view) {
    static final CatColumn<ShardRow> INDEX = column("index,i,idx", "index name", ShardRow::index);
    static final CatColumn<ShardRow> NUMBER = column("shard,s,sh", "shard number", row -> row.shard.number());
    static final CatColumn<ShardRow> COPY = column("prirep,p,pr,primaryOrReplica", "always p, for primary", row -> "p");
    static final CatColumn<ShardRow> IP = column(
            "ip", "the host of its owner", row -> row.ofOwner(node -> node.url().getHost()));

    static final CatTable<ShardRow> TABLE = new CatTable<>(ImmutableList.<CatColumn<ShardRow>>builder()
            .addAll(List.of(INDEX, NUMBER, COPY))
            .add(column("state,st", "shard state", row -> ShardState.of(row.view.healthOf(row.partition()))))
            .add(column(
                    "docs,d,dc",
                    "searchable documents, nested ones included",
                    row -> row.statistics.get(ShardTotals::documents)))
            .add(column("store,sto", "size of its Lucene index", row -> row.statistics.size()))
            .add(column("dataset", "size of its Lucene index", row -> row.statistics.size()))
            .add(column("lag", "commands of its partition that the slowest indexer has yet to index", ShardRow::lag))
            .add(IP)
            .add(extra("id", "the id of its owner", row -> row.ofOwner(NodeInfo::run)))
            .add(column("node,n,owner", "the name of its owner", row -> row.ofOwner(NodeInfo::name)))
            .add(extra("partition", "the partition of the log that holds it", ShardRow::partition))
            .add(extra(
                    "standby",
                    "the nodes that keep its stores warm",
                    row -> names(row.view.standbysOf(row.partition()))))
            .add(extra(
                    "indexers",
                    "the nodes that search it",
                    row -> names(Lists.transform(row.view.servingCopiesOf(row.partition()), ClusterView.Copy::node))))
            .add(extra(
                    "log.copies",
                    "Kafka's replicas in sync, of those assigned",
                    row -> row.view
                            .logOf(row.partition())
                            .map(log -> log.inSync() + "/" + log.assigned())
                            .orElse(null)))
            .addAll(Lists.transform(RowStatistics.EXTRA_COLUMNS, column -> column.of(ShardRow::statistics)))
            .build());

    private int partition() {
        return shard.partition();
    }

    private @Nullable Object ofOwner(Function<NodeInfo, Object> detail) {
        return view.ownerOf(partition())
                .map(ClusterView.Owner::node)
                .map(detail)
                .orElse(null);
    }

    private @Nullable Long lag() {
        return view.copiesOf(partition()).stream()
                .flatMap(copy -> view.lagOf(partition(), copy.state()).stream())
                .max(Long::compare)
                .orElse(null);
    }

    private static String names(List<NodeInfo> nodes) {
        return nodes.isEmpty() ? "-" : nodes.stream().map(NodeInfo::name).collect(Collectors.joining(","));
    }
}
