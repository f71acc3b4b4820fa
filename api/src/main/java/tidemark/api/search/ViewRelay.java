package tidemark.api.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import tidemark.core.cluster.Cluster;
import tidemark.core.cluster.NodeInfo;
import tidemark.core.cluster.Role;

/**
 * Takes a request about a scroll or a point in time to the node that holds it, which may be this one. Any thread may
 * call. A relayed request takes no turn among this node's searches, so two nodes cannot wait for each other. Nor is
 * its reply charged to memory a second time: refusing it here would lose a page that the scroll has moved past.
 */
public record ViewRelay(Cluster cluster, SearchCoordinator local, ViewHolders others) {

    /** Any search; only one in another node's point in time is relayed. */
    public <T> T search(SearchCommand command, Function<SearchResponse, T> reply) {
        JsonNode id = command.body().path("pit").path("id");
        return Optional.ofNullable(id.textValue())
                .filter(text -> command.scroll().isEmpty())
                .flatMap(text -> otherHolder(ViewId.parse(ViewId.Kind.POINT_IN_TIME, text)))
                .map(holder -> reply.apply(holder.search(command)))
                .orElseGet(() -> local.search(command, reply));
    }

    public <T> T scroll(ViewId id, Optional<Duration> keepAlive, Function<SearchResponse, T> reply) {
        return otherHolder(id)
                .map(holder -> reply.apply(holder.scroll(id, keepAlive)))
                .orElseGet(() -> local.scroll(id, keepAlive, reply));
    }

    /** How many shards each of the views held, for those that were open. */
    public List<Integer> free(List<ViewId> ids) {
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
                        .mapToInt(ViewHolder::freeScrolls)
                        .sum();
    }

    /** What this node offers to the relays of the others. */
    public ViewHolder offer() {
        return new ViewHolder() {
            @Override
            public SearchResponse search(SearchCommand inPointInTime) {
                return local.search(inPointInTime, Function.identity());
            }

            @Override
            public SearchResponse scroll(ViewId id, Optional<Duration> keepAlive) {
                return local.scroll(id, keepAlive, Function.identity());
            }

            @Override
            public Optional<Integer> free(ViewId id) {
                return local.free(id);
            }

            @Override
            public int freeScrolls() {
                return local.freeScrolls();
            }
        };
    }

    /** The view of a node that has gone is left to this node, which answers as for any view that has ended. */
    private Optional<ViewHolder> otherHolder(ViewId id) {
        return id.holder().equals(cluster.self().run()) ? Optional.empty() : others.await(id.holder());
    }

    private List<UUID> otherNodes() {
        return cluster.view().nodesWith(Role.API).stream()
                .filter(node -> !node.equals(cluster.self()))
                .map(NodeInfo::run)
                .toList();
    }
}
