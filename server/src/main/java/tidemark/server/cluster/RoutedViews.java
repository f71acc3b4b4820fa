package tidemark.server.cluster;

import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import tidemark.api.search.SearchCommand;
import tidemark.api.search.SearchResponse;
import tidemark.api.search.ViewHolder;
import tidemark.api.search.ViewHolders;
import tidemark.api.search.ViewId;
import tidemark.core.cluster.NodeInfo;
import tidemark.core.cluster.Role;
import tidemark.core.error.TidemarkException;
import tidemark.search.context.SearchDeadline;

/** Reaches the node that holds a scroll or a point in time. A call is made once, since it may move a scroll on. */
public record RoutedViews(Failover failover) implements ViewHolders {
    private static final Duration TIME_TO_BE_NOTICED = Duration.ofSeconds(2);
    private static final Duration LONGEST_CALL = Duration.ofHours(1);

    @Override
    public Optional<ViewHolder> await(UUID run) {
        Candidates holder = new Candidates(
                "the node [" + run + "]",
                view -> view.nodesWith(Role.API).stream()
                        .filter(node -> node.run().equals(run))
                        .toList(),
                false);
        try {
            return Optional.of(failover.call(
                    holder, TIME_TO_BE_NOTICED, LONGEST_CALL, (node, services) -> new Remote(failover, node)));
        } catch (TidemarkException gone) {
            return Optional.empty();
        }
    }

    private record Remote(Failover failover, NodeInfo node) implements ViewHolder {
        @Override
        public SearchResponse search(SearchCommand inPointInTime, SearchDeadline deadline) {
            return call(Candidates.only(node).whileWanted(deadline), holder -> holder.search(inPointInTime, deadline));
        }

        @Override
        public SearchResponse scroll(ViewId id, Optional<Duration> keepAlive, SearchDeadline deadline) {
            return call(Candidates.only(node).whileWanted(deadline), holder -> holder.scroll(id, keepAlive, deadline));
        }

        @Override
        public Optional<Integer> free(ViewId id) {
            return call(Candidates.only(node), holder -> holder.free(id));
        }

        @Override
        public int freeScrolls() {
            return call(Candidates.only(node), ViewHolder::freeScrolls);
        }

        private <T> T call(Candidates candidates, Function<ViewHolder, T> call) {
            return failover.callOnce(
                    node, candidates, LONGEST_CALL, (same, services) -> call.apply(services.get(ViewHolder.class)));
        }
    }
}
