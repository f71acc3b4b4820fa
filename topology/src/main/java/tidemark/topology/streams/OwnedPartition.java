package tidemark.topology.streams;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.catalog.DocumentCheck;
import tidemark.core.cluster.ClusterClock;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.log.Answer;
import tidemark.core.log.CatalogEntries;
import tidemark.core.log.Command;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.Envelope;
import tidemark.core.log.PartitionProgress;
import tidemark.core.shard.ShardFutures;
import tidemark.core.write.StoredDocument;
import tidemark.topology.backup.BackupSnapshots;
import tidemark.topology.log.CommandLog;
import tidemark.topology.machine.PartitionMachine;
import tidemark.topology.machine.PartitionMachine.Decision;
import tidemark.topology.rocksdb.StreamsStore;
import tidemark.topology.state.CatalogTable;
import tidemark.topology.state.DocumentTable;
import tidemark.topology.state.LockTable;
import tidemark.topology.state.NewIndexFilter;
import tidemark.topology.state.ProgressTable;
import tidemark.topology.state.RecentEntryCache;
import tidemark.topology.state.Stores;

/**
 * One partition, for as long as one Streams task owns it. It serves requests while the latest takeover command in the
 * log is its own. Only the stream thread may apply commands and close it. Any thread may read and submit. Reads see
 * only whole commands. They include those that Streams has not committed yet, which is safe because the commands are
 * already durable.
 */
final class OwnedPartition {
    private static final Logger LOG = LoggerFactory.getLogger(OwnedPartition.class);
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(30);

    private final int number;
    private final Stores stores;
    private final PartitionMachine machine;
    private final CommandLog log;
    private final ClusterClock clock;
    private final BackupSnapshots snapshots;
    private final SharedBarrier barrier = new SharedBarrier(() -> submit(new Command.Barrier()));
    private final LockWaiters waiters = new LockWaiters();
    private final ReadWriteLock lock = new ReentrantReadWriteLock();

    /**
     * The position of each index's last refresh. It is not stored, because a takeover counts as a refresh of every
     * index.
     */
    private final Map<UUID, Long> refreshes = new ConcurrentHashMap<>();

    private volatile boolean serving;
    private volatile boolean closed;
    private volatile CatalogEntries catalog = new CatalogEntries(0, ImmutableSortedMap.of());
    private volatile PartitionProgress progress;
    private volatile long takeover;
    private volatile long lastChange;
    private volatile long lastCommitRequest = -1;

    OwnedPartition(
            int number,
            StreamsStore documents,
            StreamsStore internal,
            CommandLog log,
            ClusterClock clock,
            long filteredIds,
            DocumentCheck documentCheck) {
        this.number = number;
        this.stores = new Stores(new NewIndexFilter(documents, filteredIds), new RecentEntryCache(internal));
        this.machine = new PartitionMachine(stores, documentCheck);
        this.snapshots = new BackupSnapshots(number, this::runBetweenCommands, documents, internal);
        this.log = log;
        this.clock = clock;
        this.progress = new ProgressTable(stores).read();
        clock.advanceTo(progress.clock());
    }

    int number() {
        return number;
    }

    /**
     * Returns the state machine. The stream thread needs no lock to use it, because no other thread changes the stores.
     */
    PartitionMachine machine() {
        return machine;
    }

    PartitionProgress progress() {
        return progress;
    }

    /** The time by the cluster clock, which is never behind the partition's. */
    long now() {
        return clock.now();
    }

    /** Returns the position of the last command that changed anything that a search could show. */
    long lastChange() {
        return lastChange;
    }

    boolean isServing() {
        return serving;
    }

    void setServing(boolean ownsLatestTakeover) {
        if (serving != ownsLatestTakeover) {
            LOG.info("{} partition {} in term {}", serving ? "Gave up" : "Took over", number, progress.term());
        }
        lock.writeLock().lock();
        try {
            serving = ownsLatestTakeover;
        } finally {
            lock.writeLock().unlock();
        }
    }

    /** Ends every wait on this partition. Call it before the stores close. */
    void close() {
        setServing(false);
        closed = true;
        snapshots.discardAll();
        waiters.wakeAll();
        log.abandon(number);
    }

    /** Applies a command's writes, and returns whether the changelog should be committed at once. */
    boolean apply(Command command, Decision decision) {
        lock.writeLock().lock();
        try {
            decision.changes().apply();
        } finally {
            lock.writeLock().unlock();
        }
        progress = decision.progress();
        clock.advanceTo(progress.clock());
        long position = decision.progress().position();
        boolean isTakeover = command instanceof Command.Takeover;
        if (isTakeover) {
            takeover = position;
            refreshes.clear();
        }
        if (isTakeover || command instanceof Command.ChangeCatalog || command instanceof Command.Restore) {
            catalog = new CatalogTable(stores).read();
        }
        if (command instanceof Command.Retire retire && decision.answer() instanceof Answer.Applied) {
            refreshes.remove(retire.index());
        }
        if (isTakeover || (decision.concernsIndexers() && !(command instanceof Command.Tick))) {
            lastChange = position;
        }
        boolean commit = (isTakeover || command instanceof Command.Publish) && lastChange > lastCommitRequest;
        if (commit) {
            lastCommitRequest = position;
        }
        return commit;
    }

    CompletableFuture<Answer> submit(Command command) {
        return append(Envelope.at(now(), false, command));
    }

    CompletableFuture<Answer> append(Envelope envelope) {
        CompletableFuture<Answer> answer = log.append(number, envelope.dated(System.currentTimeMillis()));
        // This is checked after the append. Otherwise a concurrent close would leave the command waiting for a minute.
        if (closed) {
            log.abandon(envelope.id());
        }
        return answer;
    }

    /**
     * Has the changelog committed, so that indexers see all changes so far, and returns the position to wait for. Only
     * a sole owner can tell without a command in the log that there is nothing new to commit.
     */
    CompletableFuture<Long> publish(boolean isSoleOwner) {
        long known = lastChange;
        if (isSoleOwner && known <= lastCommitRequest) {
            return CompletableFuture.completedFuture(known);
        }
        return submit(new Command.Publish()).handle((answer, failure) -> {
            if (!(answer instanceof Answer.Applied)) {
                throw unavailable();
            }
            return Math.min(lastChange, lastCommitRequest);
        });
    }

    /**
     * Records a refresh. It fails if ownership has moved meanwhile, because the new owner would not know of the
     * refresh.
     */
    long recordRefresh(UUID index, long position) {
        refreshes.merge(index, position, Math::max);
        requireServing();
        return position;
    }

    long refreshPosition(UUID index) {
        long position = refreshes.getOrDefault(index, 0L);
        requireServing();
        return Math.max(position, takeover);
    }

    /** Returns only if this task has applied everything that any owner acknowledged before the call. */
    void passBarrier() {
        try {
            ShardFutures.await(barrier.next());
        } catch (TidemarkException e) {
            throw unavailable().failure().causedBy(e.failure()).exception();
        }
        // If this task has closed meanwhile, the answer came from a later one on the same node.
        requireServing();
    }

    CatalogEntries catalog() {
        return catalog;
    }

    BackupSnapshots snapshots() {
        return snapshots;
    }

    LockWaiters waiters() {
        return waiters;
    }

    /**
     * Reads a document. If a transaction has locked it for a write, this waits for that transaction, which may already
     * have committed on another partition. It need not wait for a later one, which cannot have committed before this
     * call began.
     */
    Optional<StoredDocument> get(DocumentKey key) {
        read(stores -> writerOf(key, stores)).ifPresent(writer -> awaitRelease(key, writer));
        return read(stores -> new DocumentTable(stores).live(key));
    }

    private void awaitRelease(DocumentKey key, UUID writer) {
        Stopwatch waited = Stopwatch.createStarted();
        while (waited.elapsed().compareTo(READ_TIMEOUT) < 0) {
            CountDownLatch woken = new CountDownLatch(1);
            waiters.add(writer, woken::countDown);
            if (!read(stores -> writerOf(key, stores)).equals(Optional.of(writer))) {
                return;
            }
            boolean unused = Uninterruptibles.awaitUninterruptibly(woken, READ_TIMEOUT);
        }
        throw ErrorType.UNAVAILABLE_SHARDS.exception(
                "[" + key.id() + "] is still held by a transaction after " + READ_TIMEOUT.toSeconds() + " s");
    }

    private static Optional<UUID> writerOf(DocumentKey key, Stores stores) {
        LockTable locks = new LockTable(stores);
        if (!locks.hasLocks(key.index())) {
            return Optional.empty();
        }
        return locks.find(key).filter(LockTable.Lock::guardsWrite).map(LockTable.Lock::holder);
    }

    /** Runs a read between two commands. A scan copies all uncommitted writes, so use gets where speed matters. */
    <T> T read(Function<Stores, T> reading) {
        lock.readLock().lock();
        try {
            requireServing();
            return reading.apply(stores);
        } catch (InvalidStateStoreException e) {
            throw unavailable();
        } finally {
            lock.readLock().unlock();
        }
    }

    private void runBetweenCommands(Runnable task) {
        boolean unused = read(ignored -> {
            task.run();
            return true;
        });
    }

    private void requireServing() {
        if (!serving) {
            throw unavailable();
        }
    }

    private TidemarkException unavailable() {
        return ErrorType.UNAVAILABLE_SHARDS.exception("partition [" + number + "] is changing its owner");
    }
}
