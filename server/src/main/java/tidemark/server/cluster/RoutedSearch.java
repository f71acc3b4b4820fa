package tidemark.server.cluster;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import tidemark.core.cluster.Cluster;
import tidemark.core.cluster.NodeInfo;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.shard.IndexerNode;
import tidemark.core.shard.ShardId;
import tidemark.core.shard.ShardOwners;
import tidemark.core.write.StoredDocument;
import tidemark.search.aggregation.tree.HitRequest;
import tidemark.search.fetch.Hit;
import tidemark.search.field.StoredHit;
import tidemark.search.lookup.ShardLookup;
import tidemark.search.shard.Agreement;
import tidemark.search.shard.ShardRequest;
import tidemark.search.shard.ShardResult;
import tidemark.search.shard.ShardSearch;
import tidemark.search.shard.ShardTarget;
import tidemark.search.sort.RankedDoc;
import tidemark.server.remote.Services;

/**
 * Takes each phase of a search to a copy of the shard that shows at least its last refresh. A snapshot stays on the
 * copy that made it, and is lost with that copy. Any thread may call.
 */
public final class RoutedSearch implements ShardSearch, ShardLookup {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private record Pinned(NodeInfo node, long snapshot) {}

    private final Cluster cluster;
    private final Failover failover;
    private final ShardOwners owners;
    private final Map<Long, Pinned> snapshots = new ConcurrentHashMap<>();
    private final AtomicLong lastSnapshot = new AtomicLong();

    public RoutedSearch(Cluster cluster, Failover failover, ShardOwners owners) {
        this.cluster = cluster;
        this.failover = failover;
        this.owners = owners;
    }

    @Override
    public Optional<StoredDocument> get(ShardId shard, String id) {
        return onFreshCopy(
                shard, (node, services) -> services.get(ShardLookup.class).get(shard, id));
    }

    @Override
    public long pin(ShardId shard) {
        long number = lastSnapshot.incrementAndGet();
        snapshots.put(
                number,
                onFreshCopy(
                        shard,
                        (node, services) ->
                                new Pinned(node, services.get(ShardSearch.class).pin(shard))));
        return number;
    }

    @Override
    public void release(ShardId shard, long snapshot) {
        Pinned pinned = snapshots.remove(snapshot);
        if (pinned == null) {
            return;
        }
        try {
            failover.callOnce(pinned.node(), Candidates.only(pinned.node()), PATIENCE, (node, services) -> {
                services.get(ShardSearch.class).release(shard, pinned.snapshot());
                return true;
            });
        } catch (TidemarkException e) {
            // The node has gone, and the snapshot with it.
        }
    }

    @Override
    public Agreement survey(ShardRequest request) {
        return on(request, ShardSearch::survey);
    }

    @Override
    public ShardResult query(ShardRequest request) {
        return on(request, ShardSearch::query);
    }

    @Override
    public List<Hit> fetch(ShardRequest request, List<RankedDoc> docs) {
        return on(request, (search, there) -> search.fetch(there, docs));
    }

    @Override
    public List<Hit> fetchTopHits(ShardRequest request, HitRequest hits) {
        return on(request, (search, there) -> search.fetchTopHits(there, hits));
    }

    @Override
    public List<StoredHit> documents(ShardTarget target, List<RankedDoc> docs) {
        return on(target, (search, there) -> search.documents(there, docs));
    }

    @Override
    public Optional<Explained> explain(ShardRequest request, String id) {
        return on(request, (search, there) -> search.explain(there, id));
    }

    @Override
    public String describe(ShardRequest request, boolean rewritten) {
        return on(request, (search, there) -> search.describe(there, rewritten));
    }

    private <T> T on(ShardRequest request, BiFunction<ShardSearch, ShardRequest, T> call) {
        return on(request.target(), (search, there) -> call.apply(search, request.at(there)));
    }

    private <T> T on(ShardTarget target, BiFunction<ShardSearch, ShardTarget, T> call) {
        Long snapshot = target.snapshot();
        if (snapshot == null) {
            return onFreshCopy(target.shard(), (node, services) -> call.apply(services.get(ShardSearch.class), target));
        }
        Pinned pinned = snapshots.get(snapshot);
        if (pinned == null) {
            throw ErrorType.SEARCH_CONTEXT_MISSING.exception("the snapshot of the shard has been released");
        }
        ShardTarget there = target.pinnedAt(pinned.snapshot());
        return failover.callOnce(
                pinned.node(),
                Candidates.only(pinned.node()),
                PATIENCE,
                (node, services) -> call.apply(services.get(ShardSearch.class), there));
    }

    private <T> T onFreshCopy(ShardId shard, BiFunction<NodeInfo, Services, T> call) {
        long promised = owners.refreshPosition(shard);
        return failover.call(Candidates.copiesOf(shard.partition(), cluster.self()), PATIENCE, (node, services) -> {
            services.get(IndexerNode.class).refresh(shard, promised);
            return call.apply(node, services);
        });
    }
}
