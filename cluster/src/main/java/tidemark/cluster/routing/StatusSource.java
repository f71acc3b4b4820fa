package tidemark.cluster.routing;

import tidemark.core.cluster.NodeStatus;

/** Reads the status of this node. */
@FunctionalInterface
public interface StatusSource {

    NodeStatus status();
}
