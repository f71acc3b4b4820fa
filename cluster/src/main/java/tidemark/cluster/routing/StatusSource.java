package tidemark.cluster.routing;

import tidemark.core.cluster.NodeStatus;

/** Reports a node's status to the other nodes. Every node offers it, whatever its roles. */
@FunctionalInterface
public interface StatusSource {

    NodeStatus status();
}
