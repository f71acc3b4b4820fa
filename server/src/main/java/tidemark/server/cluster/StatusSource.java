package tidemark.server.cluster;

import tidemark.core.cluster.NodeStatus;

/** What every node offers, whatever its roles. */
@FunctionalInterface
public interface StatusSource {

    NodeStatus status();
}
