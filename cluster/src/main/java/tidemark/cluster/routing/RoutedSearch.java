package tidemark.cluster.routing;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import tidemark.cluster.action.IndexerActions;
import tidemark.cluster.action.SearchActions;
import tidemark.cluster.transport.Action;
import tidemark.core.cluster.Cluster;
import tidemark.core.cluster.ClusterView;
import tidemark.core.cluster.NodeInfo;
import tidemark.core.cluster.Role;
import tidemark.core.cluster.SearchPreference;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.shard.RecentChanges;
import tidemark.core.shard.ShardFutures;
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
 * Routes each phase of a search to a copy of the shard that can show the position that the search needs. A snapshot stays on
 * the copy that made it, and is lost with that copy. Any thread may call.
 */
public record RoutedSearch(Cluster cluster, Failover failover, ShardOwners owners, PinnedSnapshots pins)
        implements ShardSearch, ShardLookup {
    /** How long a copy that is alive may work on one call. */
    private static final Duration LONGEST_CALL = Duration.ofHours(1);

    private record Answered<R>(NodeInfo node, R response) {}

    @Override
    public Optional<StoredDocument> get(ShardId shard, String id) {
        Duration timeout = ReaderChoice.Latest.DEFAULT_TIMEOUT;
        ReaderChoice.Latest fresh = new ReaderChoice.Latest(
                SearchPreference.DEFAULT, timeout, ShardFutures.await(owners.refreshPosition(shard, timeout)));
        IndexerActions.Lookup lookup = new IndexerActions.Lookup(shard, fresh.minPosition(), id);
        return onCopy(shard, fresh, UnaryOperator.identity(), IndexerActions.LOOKUP, lookup)
                .response();
    }

    @Override
    public ReaderChoice.Pinned pin(ShardTarget target) {
        return keep(route(target, UnaryOperator.identity(), SearchActions.PIN, there -> there));
    }

    @Override
    public ReaderChoice.Pinned overlay(ShardTarget target, List<RecentChanges.Change> changes) {
        return keep(route(
                target,
                UnaryOperator.identity(),
                SearchActions.OVERLAY,
                there -> new SearchActions.Overlay(there, changes)));
    }

    @Override
    public void release(List<Long> snapshots) {
        pins.release(snapshots);
    }

    @Override
    public GlobalTermStats survey(ShardRequest request) {
        return on(request, SearchActions.TERM_STATS, there -> there);
    }

    @Override
    public ShardResult query(ShardRequest request) {
        return on(request, SearchActions.QUERY, there -> there);
    }

    @Override
    public List<SearchHit> fetch(ShardRequest request, List<RankedDoc> docs) {
        return on(request, SearchActions.FETCH, there -> new SearchActions.Fetch(there, docs));
    }

    @Override
    public List<SearchHit> fetchTopHits(ShardRequest request, TopHitsFetchRequest hits) {
        return on(request, SearchActions.FETCH_TOP_HITS, there -> new SearchActions.FetchTopHits(there, hits));
    }

    @Override
    public List<StoredHit> documents(ShardTarget target, List<RankedDoc> docs) {
        return route(
                        target,
                        UnaryOperator.identity(),
                        SearchActions.DOCUMENTS,
                        there -> new SearchActions.FetchDocuments(there, docs))
                .response();
    }

    @Override
    public Set<String> matching(ShardRequest request, Map<String, StoredDocument> byId) {
        return on(request, SearchActions.MATCHING, there -> new SearchActions.Match(there, byId));
    }

    @Override
    public Optional<Explained> explain(ShardRequest request, String id) {
        return on(request, SearchActions.EXPLAIN, there -> new SearchActions.Explain(there, id));
    }

    @Override
    public String describe(ShardRequest request, boolean rewritten) {
        return on(request, SearchActions.DESCRIBE, there -> new SearchActions.Describe(there, rewritten));
    }

    private <Q, R> R on(ShardRequest request, Action<Q, R> action, Function<ShardRequest, Q> message) {
        return route(
                        request.target(),
                        nodes -> nodes.whileWanted(request.deadline()),
                        action,
                        there -> message.apply(request.at(there)))
                .response();
    }

    /** Makes a call. {@code message} is given the target as the copy's node knows it. */
    private <Q, R> Answered<R> route(
            ShardTarget target,
            UnaryOperator<CandidateNodes> watch,
            Action<Q, R> action,
            Function<ShardTarget, Q> message) {
        return switch (target.reading()) {
            case ReaderChoice.Latest latest -> onCopy(target.shard(), latest, watch, action, message.apply(target));
            case ReaderChoice.Pinned pinned -> {
                PinnedSnapshots.Pin pin = pins.get(pinned);
                yield new Answered<>(
                        pin.node(), onHolder(pin.node(), watch, action, message.apply(target.at(pin.there()))));
            }
            case ReaderChoice.Missed missed -> throw missed.reason().exception();
        };
    }

    private ReaderChoice.Pinned keep(Answered<ReaderChoice.Pinned> pinned) {
        return pins.add(new PinnedSnapshots.Pin(pinned.node(), pinned.response()));
    }

    private <Q, R> Answered<R> onCopy(
            ShardId shard,
            ReaderChoice.Latest fresh,
            UnaryOperator<CandidateNodes> watch,
            Action<Q, R> action,
            Q request) {
        ClusterView view = cluster.view();
        SearchPreference preference = fresh.preference();
        if (preference.only()
                && view.nodesWith(Role.INDEXER).stream().noneMatch(node -> preference.allows(node, cluster.self()))) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "[preference] allows only the nodes " + preference.nodes() + ", and none of them is an indexer");
        }
        CandidateNodes copies = watch.apply(ShardCopySelector.begin(shard.partition(), fresh, failover.directory())
                .candidates(view));
        return failover.call(
                copies,
                fresh.timeout(),
                LONGEST_CALL,
                (node, timeout) -> failover.send(node, copies, timeout, action, request)
                        .thenApply(response -> new Answered<>(node, response)));
    }

    private <Q, R> R onHolder(NodeInfo holder, UnaryOperator<CandidateNodes> watch, Action<Q, R> action, Q request) {
        try {
            return failover.callOnce(holder, watch.apply(CandidateNodes.only(holder)), LONGEST_CALL, action, request);
        } catch (TidemarkException e) {
            // A read changes nothing, so an unknown outcome is reported as unavailable, which is safe to retry.
            throw e.failure().is(ErrorType.OUTCOME_UNKNOWN)
                    ? ErrorType.UNAVAILABLE_SHARDS.exception(e.failure().reason())
                    : e;
        }
    }
}
