package tidemark.cluster.search;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tidemark.cluster.search.SearchCommand.Tolerance;
import tidemark.core.cluster.Cluster;
import tidemark.core.cluster.ClusterView;
import tidemark.core.cluster.Role;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.error.TidemarkException;
import tidemark.search.context.SearchDeadline;
import tidemark.search.request.SearchRequest;
import tidemark.search.shard.ShardSearch;
import tidemark.search.shard.ShardTarget;

/** Gives an admitted search shards that stay the same through its phases. Any thread may call. */
record Pinning(Cluster cluster, ShardSearch shards, SearchThreads threads) {
    private static final int ATTEMPTS = 3;

    SearchSnapshots pin(List<ShardTarget> live, Tolerance tolerance, SearchDeadline deadline) {
        SearchSnapshots.Visit atOnce = (targets, pin) -> threads.standAside(deadline, () -> threads.map(targets, true, pin));
        return new SearchSnapshots(shards, live, tolerance, isAlone() ? SearchSnapshots.Visit.IN_TURN : atOnce);
    }

    /**
     * Runs a search on snapshots of its shards, so that all its phases see the same documents. The search starts again
     * if a copy is lost between the phases.
     */
    <T> T during(
            SearchRequest search,
            List<ShardTarget> live,
            Tolerance tolerance,
            SearchDeadline deadline,
            Function<List<ShardTarget>, T> run) {
        if (takesOneCall(search, live)) {
            return run.apply(live);
        }
        for (int attempt = 1; ; attempt++) {
            try (SearchSnapshots snapshots = pin(live, tolerance, deadline)) {
                try {
                    return run.apply(snapshots.targets());
                } catch (TidemarkException e) {
                    if (attempt == ATTEMPTS || !isLostCopy(e.failure().cause())) {
                        throw e;
                    }
                }
            }
        }
    }

    private boolean takesOneCall(SearchRequest search, List<ShardTarget> live) {
        return live.size() == 1
                && search.collapse().isEmpty()
                && search.aggregations().isEmpty()
                // A search that may have to wait for a shard is pinned, since only pinning gives up the search's slot
                // while it waits.
                && (isAlone() || isWithinReach(live.getFirst().shard().partition()));
    }

    private boolean isAlone() {
        return cluster.view().nodes().size() == 1
                && cluster.self().has(Role.STORE)
                && cluster.self().has(Role.INDEXER);
    }

    private boolean isWithinReach(int partition) {
        ClusterView view = cluster.view();
        return view.ownerOf(partition).isPresent()
                && !view.servingCopiesOf(partition).isEmpty();
    }

    private static boolean isLostCopy(@Nullable Failure cause) {
        return cause != null && (cause.is(ErrorType.UNAVAILABLE_SHARDS) || cause.is(ErrorType.SEARCH_CONTEXT_MISSING));
    }
}
