package tidemark.core.cluster;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import tidemark.core.cluster.NodeStatus.SearchCopy;
import tidemark.core.log.Progress;

/** The nodes that answered most recently, in the order of their names. It guides routing; no promise rests on it. */
public record ClusterView(List<NodeStatus> nodes) {

    public record Owner(NodeInfo node, Progress progress) {}

    public record Copy(NodeInfo node, SearchCopy state) {}

    /** A former owner may not know yet that it was replaced, so the highest term wins. */
    public Optional<Owner> ownerOf(int partition) {
        return nodes.stream()
                .flatMap(status -> Stream.ofNullable(status.owned().get(partition))
                        .map(progress -> new Owner(status.node(), progress)))
                .max(Comparator.comparingLong(owner -> owner.progress().term()));
    }

    public List<NodeInfo> standbysOf(int partition) {
        return nodes.stream()
                .filter(status -> status.standbys().contains(partition))
                .map(NodeStatus::node)
                .toList();
    }

    /** Every indexer's copy, those that are still catching up included. */
    public List<Copy> copiesOf(int partition) {
        return nodes.stream()
                .filter(status -> status.indexed().containsKey(partition))
                .map(status -> new Copy(
                        status.node(), Objects.requireNonNull(status.indexed().get(partition))))
                .toList();
    }

    public List<Copy> servingCopiesOf(int partition) {
        return copiesOf(partition).stream()
                .filter(copy -> copy.state().serving())
                .toList();
    }

    public List<NodeInfo> nodesWith(Role role) {
        return nodes.stream()
                .map(NodeStatus::node)
                .filter(node -> node.has(role))
                .toList();
    }
}
