package tidemark.topology.streams;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import tidemark.core.backup.PartitionSnapshots;
import tidemark.core.catalog.DocumentCheck;
import tidemark.core.cluster.ClusterClock;
import tidemark.core.cluster.WriteCounts;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.keys.BatchResult;
import tidemark.core.keys.KeyBatch;
import tidemark.core.log.Answer;
import tidemark.core.log.CatalogEntries;
import tidemark.core.log.Command;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.Envelope;
import tidemark.core.log.Operation;
import tidemark.core.log.PartitionProgress;
import tidemark.core.memory.HeapShare;
import tidemark.core.shard.LocalOwner;
import tidemark.core.shard.RecentChanges;
import tidemark.core.shard.ShardId;
import tidemark.core.shard.ShardOwners;
import tidemark.core.write.StoredDocument;
import tidemark.core.write.Verdict;
import tidemark.topology.changefeed.ChangesTopicCreator;
import tidemark.topology.log.CommandLog;
import tidemark.topology.log.LogChecks;
import tidemark.topology.log.StreamsSettings;
import tidemark.topology.machine.KeyBatches;
import tidemark.topology.repair.AbandonedTransactionAborter;
import tidemark.topology.repair.HangingTransactionRepair;
import tidemark.topology.repair.StreamFailureHandler;
import tidemark.topology.rocksdb.RocksDbMemory;
import tidemark.topology.rocksdb.StoreCompactor;
import tidemark.topology.topics.LogTopics;

/**
 * Runs the store role: it owns the partitions that Streams assigns to this process. The constructor starts its threads,
 * and each partition is served once it has been replayed and taken over. A failure that a retry cannot fix stops it,
 * and is passed to {@code onFatalFailure}. Any thread may call. Closing commits everything that was answered, and hands
 * the partitions to the other nodes.
 */
public final class StreamsOwner implements LocalOwner, RecentChanges, AutoCloseable {
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(30);
    private static final long RECENT_CHANGES_BYTES = 4 << 20;
    private static final int PAGE_BYTES = 4 << 20;

    /**
     * The total capacity of all partitions' Bloom filters for new indices: eight million ids at the default memory
     * budget.
     */
    private static final long FILTERED_IDS = HeapShare.ID_FILTERS.bytes() * 2 / 5;

    private final Map<Integer, OwnedPartition> running = new ConcurrentHashMap<>();
    private final RocksDbMemory memory = new RocksDbMemory();
    private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(
            3, Thread.ofPlatform().name("owner-timer-", 1).daemon().factory());
    private final OverdueTransactionRecovery overdue = new OverdueTransactionRecovery();
    private final RecentChangeBuffer recentChanges;
    private final WriteMeter meter = new WriteMeter();
    private final CommandLog log;
    private final StreamFailureHandler failures;
    private final KafkaStreams streams;
    private volatile boolean sole;
    private volatile Runnable catalogListener = () -> {};

    // The timer's tasks run until it is shut down, and report their own failures.
    @SuppressWarnings("FutureReturnValueIgnored")
    public StreamsOwner(
            StreamsSettings settings,
            Admin admin,
            ClusterClock clock,
            DocumentCheck documentCheck,
            BooleanSupplier diskIsLow,
            Consumer<Throwable> onFatalFailure) {
        sole = settings.hostedBroker().isPresent();
        recentChanges = new RecentChangeBuffer(sole ? RECENT_CHANGES_BYTES : 0);
        LogChecks checks = new LogChecks(admin, settings);
        failures = new StreamFailureHandler(checks, documentCheck, onFatalFailure);
        StreamsClients access = StreamsClients.of(settings, checks, this::isSole);
        log = new CommandLog(access.appender(), settings.limits());
        ChangesTopicCreator changes =
                new ChangesTopicCreator(new LogTopics(admin, settings.topics()), settings.limits(), timer);
        Topology topology = OwnerTopology.of(
                settings.topics(),
                checks,
                failures::isRepairing,
                new StoreCompactor.Disk(diskIsLow),
                () -> new CommandProcessor(
                        log,
                        checks,
                        clock,
                        running,
                        overdue,
                        changes,
                        recentChanges,
                        meter,
                        FILTERED_IDS / settings.partitions(),
                        documentCheck,
                        () -> catalogListener.run()));
        streams = new KafkaStreams(topology, settings.toConfig(memory.storeConfig()), access.clients());
        streams.setUncaughtExceptionHandler(failures);
        timer.scheduleWithFixedDelay(log::failOverdue, 1, 1, TimeUnit.SECONDS);
        AbandonedTransactionAborter abandoned = new AbandonedTransactionAborter(admin, settings.topics());
        timer.scheduleWithFixedDelay(() -> watchGroup(abandoned), 500, 500, TimeUnit.MILLISECONDS);
        timer.scheduleWithFixedDelay(new HangingTransactionRepair(admin, settings)::repair, 2, 2, TimeUnit.SECONDS);
        streams.start();
    }

    @Override
    public boolean isSole() {
        return sole;
    }

    /**
     * Turns off, permanently, the shortcuts of a sole owner. Call it when another node with the store role is first
     * seen.
     */
    public void expectOtherOwners() {
        sole = false;
    }

    @Override
    public boolean isServing(int partition) {
        OwnedPartition owned = running.get(partition);
        return owned != null && owned.isServing();
    }

    public Map<Integer, PartitionProgress> owned() {
        return running.values().stream()
                .filter(OwnedPartition::isServing)
                .collect(Collectors.toMap(OwnedPartition::number, OwnedPartition::progress));
    }

    public WriteCounts writeCounts() {
        return meter.counts();
    }

    public Set<Integer> standbys() {
        return streams.metadataForLocalThreads().stream()
                .flatMap(thread -> thread.standbyTasks().stream())
                .map(task -> task.taskId().partition())
                .collect(Collectors.toSet());
    }

    public PartitionSnapshots cuts() {
        return new BackupSnapshotRouter(this::serving, this::upToDate);
    }

    /** Lets this owner reach the other partitions, to end the transactions whose coordinators have gone. */
    public void recoverTransactionsThrough(ShardOwners owners) {
        overdue.start(owners);
    }

    /**
     * Sets a listener that runs now, and on a stream thread whenever the catalog may have changed or moved to this
     * node.
     */
    public void watchCatalog(Runnable listener) {
        catalogListener = listener;
        listener.run();
    }

    @Override
    public CompletableFuture<Answer> submit(int partition, Command command) {
        try {
            return serving(partition).submit(command);
        } catch (TidemarkException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    @Override
    public Optional<Verdict> conflictOf(int partition, Operation operation) {
        try {
            OwnedPartition owned = serving(partition);
            Optional<Verdict> conflict =
                    sole ? owned.read(stores -> owned.machine().conflictOf(operation)) : Optional.empty();
            conflict.ifPresent(found -> meter.countConflict());
            return conflict;
        } catch (TidemarkException changingOwner) {
            return Optional.empty();
        }
    }

    @Override
    public CompletableFuture<Answer> submit(int partition, Envelope envelope) {
        return serving(partition).append(envelope);
    }

    @Override
    public CompletableFuture<Long> publish(int partition) {
        return serving(partition).publish(sole);
    }

    @Override
    public CompletableFuture<Long> publishRefresh(ShardId shard) {
        OwnedPartition owned = serving(shard.partition());
        return owned.publish(sole).thenApply(position -> owned.recordRefresh(shard.index(), position));
    }

    @Override
    public long promiseRefresh(ShardId shard) {
        OwnedPartition owned = serving(shard.partition());
        return owned.recordRefresh(shard.index(), owned.lastChange());
    }

    @Override
    public Optional<List<Change>> between(ShardId shard, long after, long upTo) {
        return recentChanges.between(shard, after, upTo);
    }

    // The caller waits on the changelog and not on this future. If the request is lost, the regular commit follows.
    @SuppressWarnings("FutureReturnValueIgnored")
    @Override
    public void requestCommit(int partition) {
        OwnedPartition owned = running.get(partition);
        if (sole && owned != null && owned.isServing()) {
            owned.publish(true);
        }
    }

    @Override
    public long refreshPosition(ShardId shard) {
        return upToDate(shard.partition()).refreshPosition(shard.index());
    }

    @Override
    public List<Optional<StoredDocument>> get(ShardId shard, List<String> ids) {
        OwnedPartition owned = upToDate(shard.partition());
        List<Optional<StoredDocument>> page = new ArrayList<>();
        for (long bytes = 0; page.size() < ids.size() && bytes < PAGE_BYTES; ) {
            page.add(owned.get(new DocumentKey(shard.index(), shard.number(), ids.get(page.size()))));
            bytes += page.getLast().map(found -> found.source().size()).orElse(0);
        }
        return page;
    }

    @Override
    public Optional<BatchResult> readKeys(KeyBatch batch) {
        OwnedPartition owned = upToDate(KeyBatch.PARTITION);
        return owned.read(stores -> owned.catalog().isRestoring()
                ? Optional.empty()
                : new KeyBatches(stores, System.currentTimeMillis()).read(batch));
    }

    @Override
    public Optional<CatalogEntries> catalogAfter(long knownVersion) {
        return Optional.of(upToDate(CatalogEntries.PARTITION).catalog())
                .filter(catalog -> catalog.version() > knownVersion);
    }

    @Override
    public void close() {
        overdue.close();
        failures.close();
        timer.shutdownNow();
        boolean stopped = streams.close(
                CloseOptions.timeout(CLOSE_TIMEOUT).withGroupMembershipOperation(GroupMembershipOperation.LEAVE_GROUP));
        log.close();
        if (stopped) {
            memory.close();
        }
    }

    private void watchGroup(AbandonedTransactionAborter abandoned) {
        if (streams.state() == KafkaStreams.State.REBALANCING) {
            abandoned.abort();
        }
    }

    private OwnedPartition serving(int partition) {
        OwnedPartition owned = running.get(partition);
        if (owned == null || !owned.isServing()) {
            throw ErrorType.UNAVAILABLE_SHARDS.exception("this node does not own partition [" + partition + "]");
        }
        return owned;
    }

    private OwnedPartition upToDate(int partition) {
        OwnedPartition owned = serving(partition);
        if (!sole) {
            owned.passBarrier();
        }
        return owned;
    }
}
