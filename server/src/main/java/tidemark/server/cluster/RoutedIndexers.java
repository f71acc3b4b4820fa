package tidemark.server.cluster;

import java.time.Duration;
import java.util.Comparator;
import java.util.function.Consumer;
import java.util.function.Function;
import tidemark.core.cluster.Cluster;
import tidemark.core.cluster.NodeInfo;
import tidemark.core.shard.IndexerNode;
import tidemark.core.shard.ShardId;
import tidemark.core.shard.ShardIndexers;
import tidemark.core.shard.ShardStatistics;

/** Takes each call to one searchable copy of the shard, this node's own if it has one, or to all of them. */
public record RoutedIndexers(Cluster cluster, Failover failover) implements ShardIndexers {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Duration MERGE_PATIENCE = Duration.ofHours(24);

    @Override
    public void refresh(ShardId shard, long position) {
        onAnyCopy(shard, done(indexer -> indexer.refresh(shard, position)));
    }

    @Override
    public ShardStatistics statistics(ShardId shard) {
        return onAnyCopy(shard, indexer -> indexer.statistics(shard));
    }

    @Override
    public void flush(ShardId shard, long position) {
        onEveryCopy(shard, indexer -> indexer.flush(shard, position));
    }

    @Override
    public void forceMerge(ShardId shard, int maxSegments) {
        onEveryCopy(shard, indexer -> indexer.forceMerge(shard, maxSegments));
    }

    @Override
    public void expungeDeletes(ShardId shard) {
        onEveryCopy(shard, indexer -> indexer.expungeDeletes(shard));
    }

    @Override
    public void maybeMerge(ShardId shard) {
        onEveryCopy(shard, indexer -> indexer.maybeMerge(shard));
    }

    @Override
    public boolean isServing(int partition) {
        return !cluster.view().servingCopiesOf(partition).isEmpty();
    }

    @Override
    public Duration delay(int partition) {
        return cluster.view().servingCopiesOf(partition).stream()
                .map(copy -> copy.state().delay())
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
    }

    private <T> T onAnyCopy(ShardId shard, Function<IndexerNode, T> call) {
        return failover.call(
                copiesOf(shard), PATIENCE, (node, services) -> call.apply(services.get(IndexerNode.class)));
    }

    private void onEveryCopy(ShardId shard, Consumer<IndexerNode> call) {
        Candidates copies = copiesOf(shard);
        for (NodeInfo copy : failover.call(
                copies, PATIENCE, (any, services) -> copies.nodes().apply(cluster.view()))) {
            failover.callOnce(
                    copy,
                    copies,
                    MERGE_PATIENCE,
                    (node, services) -> done(call).apply(services.get(IndexerNode.class)));
        }
    }

    private Candidates copiesOf(ShardId shard) {
        return Candidates.copiesOf(shard.partition(), cluster.self());
    }

    private static Function<IndexerNode, Boolean> done(Consumer<IndexerNode> call) {
        return indexer -> {
            call.accept(indexer);
            return true;
        };
    }
}
