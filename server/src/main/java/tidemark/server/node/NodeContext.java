package tidemark.server.node;

import com.google.common.io.Closer;
import com.sun.management.UnixOperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import tidemark.api.access.Endpoint;
import tidemark.cluster.routing.PinnedSnapshots;
import tidemark.cluster.transport.LocalServices;
import tidemark.core.cluster.NodeInfo;
import tidemark.core.cluster.Role;
import tidemark.core.memory.ConnectionLimit;
import tidemark.core.memory.HeapShare;
import tidemark.core.memory.MemoryBudget;
import tidemark.search.field.IndexSchemas;
import tidemark.topology.streams.LogTopics;

/**
 * What a node has before any of its roles starts, and what they all share.
 *
 * @param parts closes what is registered with it, in the reverse order
 */
record NodeContext(
        NodeSettings settings,
        Closer parts,
        DataFolder data,
        DiskSpace disk,
        KafkaAccess kafka,
        LogTopics.Layout log,
        NodeInfo self,
        LocalServices services,
        IndexSchemas schemas,
        MemoryBudget memory) {

    /** Idle connections can then take no more than a third of the memory budget. */
    private static final int HEAP_PER_ALLOWED_CONNECTION = 3 * ConnectionLimit.BYTES_PER_CONNECTION;

    /** Locks the data folder, reaches Kafka, and creates the log if it is new. */
    static NodeContext lay(NodeSettings settings, Closer parts)
            throws StartupException, IOException, ExecutionException, InterruptedException {
        Endpoint endpoint = settings.access().endpoint();
        DataFolder data = parts.register(DataFolder.lock(settings.data()));
        DiskSpace disk = parts.register(data.watchSpace());
        Ports.checkFree(endpoint, settings.httpPort(), "--http-port");
        if (settings.roles().contains(Role.API)) {
            Ports.checkFree(endpoint, settings.redisPort(), "--redis-port");
        }
        SameLogCheck sameLog = new SameLogCheck(settings, data);
        sameLog.checkKindOfKafka();
        KafkaAccess kafka = KafkaAccess.open(settings, data, disk, parts);
        sameLog.checkTopics(kafka.admin());
        LogTopics.Layout log =
                new LogTopics(kafka.admin(), settings.topics()).prepare(settings.partitions(), settings.history());
        int port = Ports.checkFree(endpoint, settings.httpPort(), "--http-port");
        NodeInfo self = new NodeInfo(
                settings.name().orElse("node-" + port),
                log.id(),
                UUID.randomUUID(),
                endpoint.url("http", port),
                settings.roles(),
                settings.replicaSet());
        MemoryBudget memory =
                new MemoryBudget(HeapShare.REQUESTS.bytes(), maxConnections(), MemoryBudget.CLIENT_TIMEOUT);
        return new NodeContext(
                settings, parts, data, disk, kafka, log, self, new LocalServices(), new IndexSchemas(), memory);
    }

    /** Kafka, RocksDB and Lucene stop the node if they cannot open a file, so clients leave them a quarter. */
    private static int maxConnections() {
        long descriptors =
                ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getMaxFileDescriptorCount();
        return (int) Math.min(descriptors / 4 * 3, HeapShare.REQUESTS.bytes() / HEAP_PER_ALLOWED_CONNECTION);
    }

    void everyLeaseRound(Runnable work) {
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
                Thread.ofPlatform().daemon().name("snapshot-leases").factory());
        Future<?> rounds = timer.scheduleWithFixedDelay(
                work, PinnedSnapshots.ROUND.toSeconds(), PinnedSnapshots.ROUND.toSeconds(), TimeUnit.SECONDS);
        parts.register(() -> {
            rounds.cancel(false);
            timer.close();
        });
    }
}
