package tidemark.cluster.routing;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import tidemark.cluster.action.NodeActions;
import tidemark.cluster.transport.RequestHandlers;
import tidemark.cluster.transport.Transport;
import tidemark.core.cluster.ClusterClock;
import tidemark.core.cluster.NodeInfo;
import tidemark.core.concurrent.Environment;
import tidemark.core.log.CatalogLeaseHolder;
import tidemark.core.shard.OwnerPeers;

/**
 * A node's connection to its cluster: the view of the nodes, the way to each partition's owner, and the leased catalog.
 * Any thread may call. It is used once {@link NodeDirectory#start} has been called, and the caller closes its parts.
 */
public final class ClusterConnection implements OwnerPeers {
    private final Transport transport;
    private final RequestHandlers handlers;
    private final NodeDirectory directory;
    private final Failover failover;
    private final RoutedOwners owners;
    private final LeasedCatalog catalog;

    public ClusterConnection(
            NodeInfo self,
            int partitions,
            Duration maxLinger,
            Environment environment,
            Transport transport,
            RequestHandlers handlers) {
        ClusterClock clock = new ClusterClock(environment::nanoTime);
        this.transport = transport;
        this.handlers = handlers;
        this.directory = new NodeDirectory(self, environment, clock, transport, handlers);
        this.failover = new Failover(directory, environment, transport, handlers);
        this.owners = new RoutedOwners(partitions, maxLinger, environment, clock, failover);
        this.catalog = new LeasedCatalog(environment, failover, handlers);
    }

    public NodeDirectory directory() {
        return directory;
    }

    public Failover failover() {
        return failover;
    }

    public LeasedCatalog catalog() {
        return catalog;
    }

    @Override
    public RoutedOwners owners() {
        return owners;
    }

    @Override
    public CompletableFuture<?> revokeCatalogLease(CatalogLeaseHolder holder, long term, Duration timeout) {
        NodeActions.Revoke revoke = new NodeActions.Revoke(holder.nodeId(), term);
        if (holder.nodeId().equals(directory.self().id())) {
            return handlers.handle(NodeActions.REVOKE_CATALOG_LEASE, revoke);
        }
        // The holder may be missing from this node's view, so the call goes straight to its address.
        CompletableFuture<?> call = transport.send(holder.url(), NodeActions.REVOKE_CATALOG_LEASE, revoke);
        owners.environment().schedule(timeout, () -> call.cancel(false));
        return call;
    }

    @Override
    public void ownershipChanged() {
        directory.updateOwnStatus();
    }
}
