package tidemark.cluster.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import tidemark.core.cluster.Cluster;
import tidemark.core.cluster.NodeInfo;
import tidemark.core.cluster.Role;
import tidemark.search.context.SearchDeadline;

/**
 * Takes a request about a scroll or a point in time to the node that holds it, which may be this one. Any thread may
 * call. A relayed request takes no turn among this node's searches, so two nodes cannot wait for each other. Nor is
 * its reply charged to memory a second time: refusing it here would lose a page that the scroll has moved past.
 */
public record SearchContextRouter(Cluster cluster, SearchCoordinator local, SearchContextHolders others) {

    /** Any search; only one in another node's point in time is relayed. */
    public <T> T search(SearchCommand command, BooleanSupplier clientGone, Function<SearchResponse, T> reply) {
        SearchDeadline deadline = local.deadline(clientGone);
        JsonNode id = command.body().path("pit").path("id");
        return Optional.ofNullable(id.textValue())
                .filter(text -> command.scroll().isEmpty())
                .flatMap(text -> otherHolder(SearchContextId.parse(SearchContextId.Kind.POINT_IN_TIME, text)))
                .map(holder -> reply.apply(holder.search(command, deadline)))
                .orElseGet(() -> local.search(command, deadline, reply));
    }

    public <T> T scroll(
            SearchContextId id,
            Optional<Duration> keepAlive,
            BooleanSupplier clientGone,
            Function<SearchResponse, T> reply) {
        SearchDeadline deadline = local.deadline(clientGone);
        return otherHolder(id)
                .map(holder -> reply.apply(holder.scroll(id, keepAlive, deadline)))
                .orElseGet(() -> local.scroll(id, keepAlive, deadline, reply));
    }

    /** How many shards each of the views held, for those that were open. */
    public List<Integer> free(List<SearchContextId> ids) {
        List<UUID> known = otherNodes();
        return ids.stream()
                .flatMap(id -> (known.contains(id.holder())
                                ? otherHolder(id).flatMap(holder -> holder.free(id))
                                : local.free(id))
                        .stream())
                .toList();
    }

    /** Ends the scrolls of every node, and tells how many shards they held. */
    public int freeScrolls() {
        return local.freeScrolls()
                + otherNodes().stream()
                        .flatMap(run -> others.await(run).stream())
                        .mapToInt(SearchContextHolder::freeScrolls)
                        .sum();
    }

    /** What this node offers to the relays of the others. */
    public SearchContextHolder offer() {
        return new SearchContextHolder() {
            @Override
            public SearchResponse search(SearchCommand inPointInTime, SearchDeadline deadline) {
                return local.search(inPointInTime, deadline, Function.identity());
            }

            @Override
            public SearchResponse scroll(SearchContextId id, Optional<Duration> keepAlive, SearchDeadline deadline) {
                return local.scroll(id, keepAlive, deadline, Function.identity());
            }

            @Override
            public Optional<Integer> free(SearchContextId id) {
                return local.free(id);
            }

            @Override
            public int freeScrolls() {
                return local.freeScrolls();
            }
        };
    }

    /** The view of a node that has gone is left to this node, which answers as for any view that has ended. */
    private Optional<SearchContextHolder> otherHolder(SearchContextId id) {
        return id.holder().equals(cluster.self().run()) ? Optional.empty() : others.await(id.holder());
    }

    private List<UUID> otherNodes() {
        return cluster.view().nodesWith(Role.API).stream()
                .filter(node -> !node.equals(cluster.self()))
                .map(NodeInfo::run)
                .toList();
    }
}
