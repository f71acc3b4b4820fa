package tidemark.cluster.routing;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import tidemark.core.cluster.Cluster;
import tidemark.core.cluster.ClusterView;
import tidemark.core.cluster.NodeInfo;
import tidemark.core.cluster.NodeStatus.SearchCopy;
import tidemark.core.cluster.SearchPreference;
import tidemark.core.shard.IndexerNode;
import tidemark.core.shard.RemapProgress;
import tidemark.core.shard.ShardId;
import tidemark.core.shard.ShardIndexers;
import tidemark.core.shard.ShardStatistics;
import tidemark.search.shard.ReaderChoice;
import tidemark.search.shard.ShardReaders;

/**
 * Routes calls on indexers. Refreshes and statistics go to the copy that a search would use, and the other calls to all
 * copies.
 */
public record RoutedIndexers(Cluster cluster, Failover failover) implements ShardIndexers {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final Duration MERGE_TIMEOUT = Duration.ofHours(24);

    @Override
    public void refresh(ShardId shard, long position) {
        onAnyCopy(shard, position, done(indexer -> indexer.refresh(shard, position)));
    }

    @Override
    public ShardStatistics statistics(ShardId shard) {
        return onAnyCopy(shard, ShardReaders.ANY_POSITION, indexer -> indexer.statistics(shard));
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
    public RemapProgress remapProgress(int partition, UUID index, long generation, long position) {
        return fromEveryCopy(
                        partition, TIMEOUT, indexer -> indexer.remapProgress(partition, index, generation, position))
                .stream()
                .reduce(RemapProgress::orSlower)
                .orElse(RemapProgress.NOT_BEGUN);
    }

    @Override
    public boolean isServing(int partition) {
        return !cluster.view().servingCopiesOf(partition).isEmpty();
    }

    @Override
    public Duration delay(int partition) {
        return cluster.view().servingCopiesOf(partition).stream()
                .map(ClusterView.Copy::state)
                // The most advanced copy counts, and not the smallest delay, because an indexer that hangs stops
                // updating its delay.
                .max(Comparator.comparingLong(SearchCopy::position)
                        .thenComparing(SearchCopy::delay, Comparator.reverseOrder()))
                .map(SearchCopy::delay)
                .orElse(Duration.ZERO);
    }

    private <T> T onAnyCopy(ShardId shard, long position, Function<IndexerNode, T> call) {
        ReaderChoice.Latest wanted = new ReaderChoice.Latest(SearchPreference.DEFAULT, TIMEOUT, position);
        return failover.call(
                ShardCopySelector.begin(shard.partition(), wanted, failover.directory())
                        .candidates(cluster.view()),
                TIMEOUT,
                (node, services) -> call.apply(services.get(IndexerNode.class)));
    }

    private void onEveryCopy(ShardId shard, Consumer<IndexerNode> call) {
        fromEveryCopy(shard.partition(), MERGE_TIMEOUT, done(call));
    }

    @CanIgnoreReturnValue
    private <T> List<T> fromEveryCopy(int partition, Duration timeout, Function<IndexerNode, T> call) {
        CandidateNodes copies = CandidateNodes.copiesOf(partition, cluster.self());
        List<T> answers = new ArrayList<>();
        for (NodeInfo copy :
                failover.call(copies, TIMEOUT, (any, services) -> copies.nodes().apply(cluster.view()))) {
            answers.add(failover.callOnce(
                    copy, copies, timeout, (node, services) -> call.apply(services.get(IndexerNode.class))));
        }
        return answers;
    }

    private static Function<IndexerNode, Boolean> done(Consumer<IndexerNode> call) {
        return indexer -> {
            call.accept(indexer);
            return true;
        };
    }
}
