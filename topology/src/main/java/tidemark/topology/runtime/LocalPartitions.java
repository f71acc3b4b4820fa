package tidemark.topology.runtime;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import tidemark.core.cluster.WriteCounts;
import tidemark.core.error.ErrorType;
import tidemark.core.history.HistoryOwner;
import tidemark.core.keys.KeyBatch;
import tidemark.core.log.Answer;
import tidemark.core.log.CatalogEntries;
import tidemark.core.log.CatalogLease;
import tidemark.core.log.CatalogLeaseHolder;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.Envelope;
import tidemark.core.log.PartitionProgress;
import tidemark.core.log.ShardPage;
import tidemark.core.log.Transaction;
import tidemark.core.memory.HeapShare;
import tidemark.core.shard.KeyspaceOwner;
import tidemark.core.shard.OwnerNode;
import tidemark.core.shard.RecentChanges;
import tidemark.core.shard.ShardId;
import tidemark.core.shard.ShardProgress;
import tidemark.core.shard.ShardTransactions;
import tidemark.core.write.StoredDocument;
import tidemark.core.write.Verdict;
import tidemark.core.write.WriteCondition;
import tidemark.topology.state.ShardExport;
import tidemark.topology.state.Stores;
import tidemark.topology.state.TransactionTable;

/**
 * The partitions that are assigned to this node. It passes each call to its partition's {@link PartitionRuntime}. Any
 * thread may call.
 */
public final class LocalPartitions implements OwnerNode {
    private final OwnerContext context;
    private final Map<Integer, PartitionRuntime> running = new ConcurrentHashMap<>();
    private final RecentChangeBuffer recentChanges = new RecentChangeBuffer(HeapShare.RECENT_CHANGES.bytes());
    private final RealtimeGetCache getCache = new RealtimeGetCache(HeapShare.REALTIME_GET_CACHE.bytes());
    private final WriteMeter meter = new WriteMeter();
    private final LongAdder reads = new LongAdder();
    private final OverdueTransactionRecovery recovery;
    private final List<Runnable> catalogListeners = new CopyOnWriteArrayList<>();

    public LocalPartitions(OwnerContext context) {
        this.context = context;
        this.recovery = new OverdueTransactionRecovery(context.peers().owners());
    }

    /** Starts to take over a partition whose stores are up to date with its changelogs. The caller closes the result. */
    public PartitionRuntime open(int partition, Stores stores, PartitionRuntime.LogCheck logCheck) {
        PartitionRuntime runtime = new PartitionRuntime(partition, stores, logCheck, context, this);
        running.put(partition, runtime);
        return runtime;
    }

    public boolean isServing(int partition) {
        PartitionRuntime runtime = running.get(partition);
        return runtime != null && runtime.isServing();
    }

    public Map<Integer, PartitionProgress> owned() {
        return running.entrySet().stream()
                .filter(entry -> entry.getValue().isServing())
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().progress()));
    }

    public WriteCounts writeCounts() {
        return meter.counts();
    }

    /** Adds a listener that runs now, and whenever the catalog may have changed or moved to this node. It must not block. */
    public void watchCatalog(Runnable listener) {
        catalogListeners.add(listener);
        listener.run();
    }

    @Override
    public CompletableFuture<Answer> submit(int partition, Envelope envelope) {
        return runtimeOf(partition).submit(envelope);
    }

    @Override
    public CompletableFuture<List<Optional<StoredDocument>>> get(ShardId shard, List<String> ids) {
        return shardsOn(shard.partition()).get(shard, ids);
    }

    @Override
    public CompletableFuture<Optional<Verdict>> conflictOf(int partition, DocumentKey key, WriteCondition condition) {
        return shardsOn(partition).conflictOf(key, condition).thenApply(conflict -> {
            conflict.ifPresent(found -> meter.countConflict());
            return conflict;
        });
    }

    @Override
    public CompletableFuture<ShardPage> export(ShardId shard, UUID move, byte[] from) {
        return runtimeOf(shard.partition()).read(stores -> new ShardExport(stores, shard, move).read(from));
    }

    @Override
    public HistoryOwner history() {
        return new OwnedHistory(this::runtimeOf);
    }

    @Override
    public KeyspaceOwner keyspace() {
        reads.increment();
        return runtimeOf(KeyBatch.PARTITION).keyspace();
    }

    @Override
    public CompletableFuture<Long> publish(int partition) {
        return runtimeOf(partition).publish();
    }

    @Override
    public CompletableFuture<Long> recordRefresh(ShardId shard) {
        return shardsOn(shard.partition()).recordRefresh(shard);
    }

    @Override
    public CompletableFuture<Long> refreshPosition(ShardId shard) {
        return shardsOn(shard.partition()).refreshPosition(shard);
    }

    @Override
    public CompletableFuture<ShardProgress> progress(ShardId shard) {
        return shardsOn(shard.partition()).progressOf(shard);
    }

    @Override
    public CompletableFuture<Optional<ShardTransactions>> transactionsAfter(
            ShardId shard, long position, Set<UUID> awaited) {
        return shardsOn(shard.partition()).transactionsAfter(shard, position, awaited);
    }

    @Override
    public CompletableFuture<Set<UUID>> possiblyCommitted(int home, List<Transaction> transactions) {
        return runtimeOf(home)
                .read(stores -> transactions.stream()
                        .filter(new TransactionTable(stores)::mayHaveCommitted)
                        .map(Transaction::id)
                        .collect(Collectors.toSet()));
    }

    @Override
    public Optional<List<RecentChanges.Change>> recentChanges(ShardId shard, long after, long upTo) {
        return shardsOn(shard.partition()).recentChanges(shard, after, upTo);
    }

    @Override
    public CompletableFuture<CatalogLease> leaseCatalog(CatalogLeaseHolder holder, long knownVersion) {
        return runtimeOf(CatalogEntries.PARTITION).catalogLeases().grant(holder, knownVersion);
    }

    @Override
    public CompletableFuture<?> releaseCatalog(CatalogLeaseHolder holder) {
        return runtimeOf(CatalogEntries.PARTITION).catalogLeases().release(holder);
    }

    RecentChangeBuffer recentChanges() {
        return recentChanges;
    }

    RealtimeGetCache getCache() {
        return getCache;
    }

    WriteMeter meter() {
        return meter;
    }

    SweepPacer.Served served() {
        // On a nearly full disk, writes are refused until sweeps have made room, so reads must not hold those up.
        return new SweepPacer.Served(meter.counts(), context.isDiskLow().getAsBoolean() ? 0 : reads.sum());
    }

    OverdueTransactionRecovery recovery() {
        return recovery;
    }

    void catalogChanged() {
        catalogListeners.forEach(Runnable::run);
    }

    void remove(int partition, PartitionRuntime runtime) {
        running.remove(partition, runtime);
    }

    private OwnedShards shardsOn(int partition) {
        reads.increment();
        return runtimeOf(partition).shards();
    }

    private PartitionRuntime runtimeOf(int partition) {
        PartitionRuntime runtime = running.get(partition);
        if (runtime == null) {
            throw ErrorType.UNAVAILABLE_SHARDS.exception("this node does not own partition [" + partition + "]");
        }
        return runtime;
    }
}
