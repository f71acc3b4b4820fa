package tidemark.topology.streams;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import tidemark.core.backup.PartitionSnapshots;
import tidemark.core.catalog.DocumentCheck;
import tidemark.core.cluster.NodeInfo;
import tidemark.core.memory.HeapShare;
import tidemark.core.shard.OwnerPeers;
import tidemark.topology.changefeed.ChangesTopicCreator;
import tidemark.topology.log.CommandsTopic;
import tidemark.topology.log.EmbeddedCommands;
import tidemark.topology.log.LogChecks;
import tidemark.topology.log.ProducerCommands;
import tidemark.topology.log.StreamsSettings;
import tidemark.topology.repair.AbandonedTransactionAborter;
import tidemark.topology.repair.HangingTransactionRepair;
import tidemark.topology.repair.StreamFailureHandler;
import tidemark.topology.rocksdb.RocksDbMemory;
import tidemark.topology.rocksdb.StoreCompactor;
import tidemark.topology.runtime.LocalPartitions;
import tidemark.topology.runtime.OwnerContext;
import tidemark.topology.topics.LogTopics;

/**
 * Runs the store role on Kafka Streams: it gives each partition that Streams assigns to this process to
 * {@link LocalPartitions}. The constructor starts its threads. A failure that a retry cannot fix stops it, and is passed
 * to {@code onFatalFailure}. Any thread may call. Closing commits everything that was answered, and hands the partitions
 * to the other nodes.
 */
public final class StreamsOwner implements AutoCloseable {
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration MIN_STALE_STORE_LIFE = Duration.ofSeconds(30);
    private static final Duration MAX_STALE_STORE_LIFE = Duration.ofMinutes(10);

    /** The total capacity of all partitions' Bloom filters for new indices: eight million ids at the default memory budget. */
    private static final long FILTERED_IDS = HeapShare.ID_FILTERS.bytes() * 2 / 5;

    private final RocksDbMemory memory = new RocksDbMemory();
    private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(
            3, Thread.ofPlatform().name("owner-timer-", 1).daemon().factory());
    private final BackupSnapshotRouter backups = new BackupSnapshotRouter();
    private final CommandsTopic log;
    private final LocalPartitions partitions;
    private final OwnerGroup group;
    private final AbandonedTransactionAborter abandoned;
    private final StreamFailureHandler failures;
    private final KafkaStreams streams;

    // The timer's tasks run until it is shut down, and report their own failures.
    @SuppressWarnings("FutureReturnValueIgnored")
    public StreamsOwner(
            StreamsSettings settings,
            Admin admin,
            NodeInfo self,
            OwnerPeers peers,
            DocumentCheck documentCheck,
            StoreCompactor.Disk disk,
            Consumer<Throwable> onFatalFailure) {
        LogChecks checks = new LogChecks(admin, settings);
        failures = new StreamFailureHandler(checks, documentCheck, onFatalFailure);
        String commands = settings.topics().commands();
        log = settings.hostedBroker()
                .<CommandsTopic>map(broker -> new EmbeddedCommands(broker, commands))
                .orElseGet(() -> new ProducerCommands(settings.connection(), commands));
        partitions = new LocalPartitions(new OwnerContext(
                self,
                peers.owners().environment(),
                peers.owners().clock(),
                log,
                settings.limits(),
                peers,
                documentCheck,
                FILTERED_IDS / settings.partitions(),
                disk.isLow()));
        ChangesTopicCreator changes =
                new ChangesTopicCreator(new LogTopics(admin, settings.topics()), settings.limits(), timer);
        Topology topology = OwnerTopology.of(
                settings.topics(),
                checks,
                failures::isRepairing,
                disk,
                () -> new CommandProcessor(partitions, log, checks, changes, backups));
        Map<String, Object> storeConfig = new HashMap<>(memory.storeConfig());
        // The stores of a partition that has moved away hold values that its new owner may since have deleted.
        Duration staleStoreLife = Comparators.min(disk.erasureInterval().get(), MAX_STALE_STORE_LIFE);
        storeConfig.put(
                StreamsConfig.STATE_CLEANUP_DELAY_MS_CONFIG,
                Comparators.max(staleStoreLife, MIN_STALE_STORE_LIFE).toMillis());
        streams = new KafkaStreams(topology, settings.toConfig(storeConfig), new StreamsClients(log, checks));
        streams.setUncaughtExceptionHandler(failures);
        group = new OwnerGroup(admin, settings.topics());
        abandoned = new AbandonedTransactionAborter(admin, settings.topics());
        timer.scheduleWithFixedDelay(this::abortWhileRebalancing, 500, 500, TimeUnit.MILLISECONDS);
        timer.scheduleWithFixedDelay(new HangingTransactionRepair(admin, settings)::repair, 2, 2, TimeUnit.SECONDS);
        streams.start();
    }

    public LocalPartitions partitions() {
        return partitions;
    }

    public PartitionSnapshots snapshots() {
        return backups;
    }

    public Set<Integer> standbys() {
        return streams.metadataForLocalThreads().stream()
                .flatMap(thread -> thread.standbyTasks().stream())
                .map(task -> task.taskId().partition())
                .collect(Collectors.toSet());
    }

    /** Has Kafka reassign the partitions of a node that does not answer. It returns at once. */
    public void evict(NodeInfo node) {
        node.ownerMemberId()
                .ifPresent(memberId -> Thread.ofVirtual().name("eviction").start(() -> {
                    group.remove(node.name(), memberId);
                    abandoned.abort();
                }));
    }

    @Override
    public void close() {
        failures.close();
        timer.shutdownNow();
        boolean stopped = streams.close(
                CloseOptions.timeout(CLOSE_TIMEOUT).withGroupMembershipOperation(GroupMembershipOperation.LEAVE_GROUP));
        log.close();
        if (stopped) {
            memory.close();
        }
    }

    private void abortWhileRebalancing() {
        if (streams.state() == KafkaStreams.State.REBALANCING) {
            abandoned.abort();
        }
    }
}
