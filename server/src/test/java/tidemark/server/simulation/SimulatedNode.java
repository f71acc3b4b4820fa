package tidemark.server.simulation;

import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tidemark.cluster.WriteServices;
import tidemark.cluster.action.OwnerActions;
import tidemark.cluster.catalog.CatalogService;
import tidemark.cluster.routing.ClusterConnection;
import tidemark.cluster.routing.NodeDirectory;
import tidemark.cluster.routing.RoutedIndexers;
import tidemark.cluster.routing.RoutedOwners;
import tidemark.cluster.transport.RequestHandlers;
import tidemark.core.catalog.DocumentCheck;
import tidemark.core.cluster.NodeInfo;
import tidemark.core.cluster.NodeStatus;
import tidemark.core.cluster.Role;
import tidemark.core.cluster.WriteCounts;
import tidemark.core.log.LogLimits;
import tidemark.topology.runtime.LocalPartitions;
import tidemark.topology.runtime.OwnerContext;

/** One process of a node, wired as a real one is, but without its protocols and its indexer. */
final class SimulatedNode {
    private static final DocumentCheck NO_CHECK = (index, document, scope) -> {};

    final NodeInfo self;
    final SimulatedProcess process;
    final SimulatedTransport transport;
    final RequestHandlers handlers = new RequestHandlers();
    final WriteServices services;
    final ClusterConnection connection;
    private final SimulatedCluster cluster;
    private final SimulatedStreams streams;
    private final LocalPartitions partitions;
    private boolean listening = true;
    private boolean stopping;

    /** Starts the node. {@code id} is the one that its data folder gives it. */
    SimulatedNode(SimulatedCluster cluster, String name, String id, boolean isStore, boolean hostsBroker) {
        this.cluster = cluster;
        process = new SimulatedProcess(cluster.loop);
        self = new NodeInfo(
                name,
                "cluster",
                id,
                process.randomId(),
                URI.create("http://" + name),
                isStore ? Set.of(Role.API, Role.STORE) : Set.of(Role.API),
                "main",
                isStore ? Optional.of(name) : Optional.empty());
        transport = new SimulatedTransport(cluster, name, process);
        connection = new ClusterConnection(
                self, cluster.kafka.partitions.size(), Duration.ofMillis(10), process, transport, handlers);
        RoutedOwners owners = connection.owners();
        streams = new SimulatedStreams(cluster, name, process, hostsBroker);
        partitions = new LocalPartitions(new OwnerContext(
                self, process, owners.clock(), streams, LogLimits.FULL, connection, NO_CHECK, 100, () -> false));
        if (isStore) {
            OwnerActions.serve(handlers, partitions);
            streams.start(partitions);
        }
        NodeDirectory directory = connection.directory();
        directory.start(
                () -> new NodeStatus(
                        self,
                        partitions.owned(),
                        Set.of(),
                        Map.of(),
                        WriteCounts.NONE,
                        owners.clock().now()),
                () -> streams.reachesKafka() ? Optional.of(cluster.addresses()) : Optional.empty(),
                Map::of,
                isStore ? this::evict : node -> {});
        services = WriteServices.over(
                directory,
                owners,
                new RoutedIndexers(directory, connection.failover()),
                new CatalogService(owners, connection.catalog(), NO_CHECK, cluster.memory));
    }

    boolean isListening() {
        return listening;
    }

    boolean owns(int partition) {
        return process.isAlive() && partitions.isServing(partition);
    }

    void kill() {
        process.kill();
        stopListening();
    }

    /** Stops the parts in the order of a real node, and then runs {@code afterwards}. */
    void stop(Runnable afterwards) {
        if (stopping) {
            return;
        }
        stopping = true;
        process.startThread("stop", () -> {
            connection.directory().announceStop();
            stopListening();
            connection.catalog().close();
            connection.failover().close();
            connection.directory().close();
            streams.stop();
            process.sleepUninterruptibly(Duration.ofMillis(20));
            process.kill();
            afterwards.run();
        });
    }

    private void stopListening() {
        listening = false;
        cluster.nodes()
                .forEach(other ->
                        other.transport.reset(self.url(), cluster.links.delay(self.name(), other.self.name())));
    }

    private void evict(NodeInfo node) {
        process.after(cluster.links.delay(self.name(), SimulatedLinks.KAFKA), () -> {
            if (streams.reachesKafka()) {
                cluster.kafka.remove(member -> node.ownerMemberId().equals(Optional.of(member.name)));
            }
        });
    }
}
