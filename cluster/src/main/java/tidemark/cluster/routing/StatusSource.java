package tidemark.cluster.routing;

import tidemark.core.cluster.NodeStatus;

/** What every node offers, whatever its roles. */
@FunctionalInterface
public interface StatusSource {

    NodeStatus status();
}
