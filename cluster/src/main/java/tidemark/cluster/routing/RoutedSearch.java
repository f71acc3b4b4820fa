package tidemark.cluster.routing;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import tidemark.cluster.transport.NodeServices;
import tidemark.core.cluster.Cluster;
import tidemark.core.cluster.ClusterView;
import tidemark.core.cluster.NodeInfo;
import tidemark.core.cluster.Role;
import tidemark.core.cluster.SearchPreference;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.shard.IndexerNode;
import tidemark.core.shard.ShardId;
import tidemark.core.shard.ShardOwners;
import tidemark.core.write.StoredDocument;
import tidemark.search.aggregation.tree.TopHitsFetchRequest;
import tidemark.search.fetch.SearchHit;
import tidemark.search.field.StoredHit;
import tidemark.search.lookup.ShardLookup;
import tidemark.search.shard.GlobalTermStats;
import tidemark.search.shard.ReaderChoice;
import tidemark.search.shard.ShardRequest;
import tidemark.search.shard.ShardResult;
import tidemark.search.shard.ShardSearch;
import tidemark.search.shard.ShardTarget;
import tidemark.search.sort.RankedDoc;

/**
 * Routes each phase of a search to a copy of the shard that has reached the shard's last refresh. A snapshot stays on
 * the copy that made it, and is lost with that copy. Any thread may call.
 */
public record RoutedSearch(Cluster cluster, Failover failover, ShardOwners owners, PinnedSnapshots pins)
        implements ShardSearch, ShardLookup {
    /** How long a copy that is alive may work on one call. */
    private static final Duration LONGEST_CALL = Duration.ofHours(1);

    @Override
    public Optional<StoredDocument> get(ShardId shard, String id) {
        ReaderChoice.Latest latest =
                new ReaderChoice.Latest(SearchPreference.DEFAULT, ReaderChoice.Latest.DEFAULT_TIMEOUT);
        ReaderChoice.Latest fresh = withPromise(shard, latest);
        return onCopy(shard, fresh, UnaryOperator.identity(), (node, services) -> {
            services.get(IndexerNode.class).refresh(shard, fresh.minPosition());
            return services.get(ShardLookup.class).get(shard, id);
        });
    }

    @Override
    public ReaderChoice.Pinned pin(ShardTarget target) {
        return pins.add(route(target, (node, search, there) -> new PinnedSnapshots.Pin(node, search.pin(there))));
    }

    @Override
    public void release(List<Long> snapshots) {
        pins.release(snapshots);
    }

    @Override
    public GlobalTermStats survey(ShardRequest request) {
        return on(request, ShardSearch::survey);
    }

    @Override
    public ShardResult query(ShardRequest request) {
        return on(request, ShardSearch::query);
    }

    @Override
    public List<SearchHit> fetch(ShardRequest request, List<RankedDoc> docs) {
        return on(request, (search, there) -> search.fetch(there, docs));
    }

    @Override
    public List<SearchHit> fetchTopHits(ShardRequest request, TopHitsFetchRequest hits) {
        return on(request, (search, there) -> search.fetchTopHits(there, hits));
    }

    @Override
    public List<StoredHit> documents(ShardTarget target, List<RankedDoc> docs) {
        return route(target, (node, search, there) -> search.documents(there, docs));
    }

    @Override
    public Set<String> matching(ShardRequest request, Map<String, StoredDocument> byId) {
        return on(request, (search, there) -> search.matching(there, byId));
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
        return route(
                request.target(),
                nodes -> nodes.whileWanted(request.deadline()),
                (node, search, there) -> call.apply(search, request.at(there)));
    }

    @FunctionalInterface
    private interface Call<T> {
        T make(NodeInfo node, ShardSearch search, ShardTarget there);

        default BiFunction<NodeInfo, NodeServices, T> at(ShardTarget there) {
            return (node, services) -> make(node, services.get(ShardSearch.class), there);
        }
    }

    private <T> T route(ShardTarget target, Call<T> call) {
        return route(target, UnaryOperator.identity(), call);
    }

    private <T> T route(ShardTarget target, UnaryOperator<CandidateNodes> watch, Call<T> call) {
        return switch (target.reading()) {
            case ReaderChoice.Latest latest -> {
                ReaderChoice.Latest fresh = withPromise(target.shard(), latest);
                yield onCopy(target.shard(), fresh, watch, call.at(target.at(fresh)));
            }
            case ReaderChoice.Pinned pinned -> {
                PinnedSnapshots.Pin pin = pins.get(pinned);
                yield onHolder(pin.node(), watch, call.at(target.at(pin.there())));
            }
            case ReaderChoice.Missed missed -> throw missed.reason().exception();
        };
    }

    private ReaderChoice.Latest withPromise(ShardId shard, ReaderChoice.Latest latest) {
        return latest.showing(owners.refreshPosition(shard, latest.timeout()));
    }

    private <T> T onCopy(
            ShardId shard,
            ReaderChoice.Latest fresh,
            UnaryOperator<CandidateNodes> watch,
            BiFunction<NodeInfo, NodeServices, T> call) {
        ClusterView view = cluster.view();
        SearchPreference preference = fresh.preference();
        if (preference.only()
                && view.nodesWith(Role.INDEXER).stream().noneMatch(node -> preference.allows(node, cluster.self()))) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "[preference] allows only the nodes " + preference.nodes() + ", and none of them is an indexer");
        }
        ShardCopySelector choice = ShardCopySelector.begin(shard.partition(), fresh, failover.directory());
        return failover.call(watch.apply(choice.candidates(view)), fresh.timeout(), LONGEST_CALL, call);
    }

    private <T> T onHolder(
            NodeInfo holder, UnaryOperator<CandidateNodes> watch, BiFunction<NodeInfo, NodeServices, T> call) {
        try {
            return failover.callOnce(holder, watch.apply(CandidateNodes.only(holder)), LONGEST_CALL, call);
        } catch (TidemarkException e) {
            // A read changes nothing, so an unknown outcome is reported as unavailable, which is safe to retry.
            throw e.failure().is(ErrorType.OUTCOME_UNKNOWN)
                    ? ErrorType.UNAVAILABLE_SHARDS.exception(e.failure().reason())
                    : e;
        }
    }
}
