package tidemark.cluster.routing;

import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import tidemark.core.cluster.ClusterView;
import tidemark.core.cluster.NodeInfo;
import tidemark.core.cluster.NodeStatus;
import tidemark.search.context.SearchDeadline;

/**
 * Selects the nodes that can answer a call from a view of the cluster.
 *
 * @param what describes the nodes in the error when none answers
 * @param nodes gives the nodes, the best first
 * @param mayStallLocally whether even a local call may stall, and so must run on a thread that can be abandoned
 */
public record CandidateNodes(String what, Function<ClusterView, List<NodeInfo>> nodes, boolean mayStallLocally) {

    public static CandidateNodes ownerOf(int partition) {
        return new CandidateNodes(
                "an owner of partition [" + partition + "]",
                view -> view.ownerOf(partition)
                        .map(owner -> List.of(owner.node()))
                        .orElse(List.of()),
                false);
    }

    public static CandidateNodes copiesOf(int partition, NodeInfo preferred) {
        return new CandidateNodes(
                "a searchable copy of partition [" + partition + "]",
                view -> view.servingCopiesOf(partition).stream()
                        .map(ClusterView.Copy::node)
                        .sorted(Comparator.comparing(node -> !node.equals(preferred)))
                        .toList(),
                false);
    }

    /**
     * Returns candidates that abort the call once the search's client has disconnected. That cancels the call,
     * which stops the work on the other node.
     */
    CandidateNodes whileWanted(SearchDeadline search) {
        return new CandidateNodes(
                what,
                view -> {
                    search.checkClient();
                    return nodes.apply(view);
                },
                mayStallLocally);
    }

    public static CandidateNodes only(NodeInfo node) {
        return new CandidateNodes(
                node.name(),
                view -> view.nodes().stream()
                        .map(NodeStatus::node)
                        .filter(node::equals)
                        .toList(),
                false);
    }
}
