package tidemark.cluster.routing;

import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import tidemark.core.cluster.ClusterView;
import tidemark.core.cluster.NodeInfo;
import tidemark.core.cluster.NodeStatus;
import tidemark.search.context.SearchDeadline;

/**
 * The nodes that can answer a call, in any view of the cluster.
 *
 * @param what names them in the error when none answers
 * @param nodes the best first
 * @param waitsForTheLog whether even a call on this very node may stall, and so must be watched
 */
public record Candidates(String what, Function<ClusterView, List<NodeInfo>> nodes, boolean waitsForTheLog) {

    public static Candidates ownerOf(int partition) {
        return new Candidates(
                "an owner of partition [" + partition + "]",
                view -> view.ownerOf(partition).map(ClusterView.Owner::node).stream()
                        .toList(),
                true);
    }

    public static Candidates copiesOf(int partition, NodeInfo preferred) {
        return new Candidates(
                "a searchable copy of partition [" + partition + "]",
                view -> view.servingCopiesOf(partition).stream()
                        .map(ClusterView.Copy::node)
                        .sorted(Comparator.comparing(node -> !node.equals(preferred)))
                        .toList(),
                false);
    }

    /** Ends a call once the search's client has gone. That closes the call's connection, which stops the other node. */
    Candidates whileWanted(SearchDeadline search) {
        return new Candidates(
                what,
                view -> {
                    search.checkClient();
                    return nodes.apply(view);
                },
                waitsForTheLog);
    }

    public static Candidates only(NodeInfo node) {
        return new Candidates(
                node.name(),
                view -> view.nodes().stream()
                        .map(NodeStatus::node)
                        .filter(node::equals)
                        .toList(),
                false);
    }
}
