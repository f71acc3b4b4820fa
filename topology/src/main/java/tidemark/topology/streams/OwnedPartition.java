package tidemark.topology.streams;

import com.google.common.collect.ImmutableSortedMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.log.Answer;
import tidemark.core.log.CatalogEntries;
import tidemark.core.log.Command;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.Envelope;
import tidemark.core.shard.Pending;
import tidemark.core.shard.ShardId;
import tidemark.core.write.StoredDocument;
import tidemark.topology.machine.PartitionMachine.Decision;
import tidemark.topology.state.CatalogTable;
import tidemark.topology.state.DocumentTable;
import tidemark.topology.state.ProgressTable;
import tidemark.topology.state.Stores;

/**
 * One partition, for as long as one Streams task owns it. The stream thread applies and closes; any thread may read and
 * submit. Reads see uncommitted state, which the durable log has already determined, but only whole commands of it.
 */
final class OwnedPartition {
    private final int number;
    private final Stores stores;
    private final CommandLog log;
    private final SharedBarrier barrier = new SharedBarrier(() -> submit(new Command.Barrier()));
    private final ReadWriteLock lock = new ReentrantReadWriteLock();
    private boolean closed;

    private volatile CatalogEntries catalog = new CatalogEntries(0, ImmutableSortedMap.of());
    private volatile long clock;
    private volatile long lastChange;
    private volatile long lastCommitRequest = -1;

    OwnedPartition(int number, Stores stores, CommandLog log) {
        this.number = number;
        this.stores = stores;
        this.log = log;
        this.clock = new ProgressTable(stores).read().clock();
    }

    int number() {
        return number;
    }

    long clock() {
        return clock;
    }

    /** Applies a command's writes, and says whether the changelog should be committed without delay. */
    boolean apply(Command command, Decision decision) {
        lock.writeLock().lock();
        try {
            decision.changes().apply();
        } finally {
            lock.writeLock().unlock();
        }
        boolean isTakeover = command instanceof Command.Takeover;
        if (isTakeover || command instanceof Command.ChangeCatalog) {
            catalog = new CatalogTable(stores).read();
        }
        long position = decision.progress().position();
        clock = decision.progress().clock();
        if (isTakeover || (decision.concernsIndexers() && !(command instanceof Command.Tick))) {
            lastChange = position;
        }
        boolean commit = (isTakeover || command instanceof Command.Publish) && lastChange > lastCommitRequest;
        if (commit) {
            lastCommitRequest = position;
        }
        return commit;
    }

    void close() {
        lock.writeLock().lock();
        try {
            closed = true;
        } finally {
            lock.writeLock().unlock();
        }
    }

    CompletableFuture<Answer> submit(Command command) {
        return append(log.seal(command, clock));
    }

    CompletableFuture<Answer> append(Envelope envelope) {
        return log.append(number, envelope);
    }

    CompletableFuture<Long> publish() {
        long position = lastChange;
        return position <= lastCommitRequest
                ? CompletableFuture.completedFuture(position)
                : submit(new Command.Publish()).thenApply(answer -> position);
    }

    /** Returns only if this task has applied everything that any owner acknowledged before the call. */
    void passBarrier() {
        try {
            Pending.await(barrier.next());
        } catch (TidemarkException e) {
            throw unavailable().failure().causedBy(e.failure()).exception();
        }
    }

    CatalogEntries catalog() {
        return catalog;
    }

    List<Optional<StoredDocument>> get(ShardId shard, List<String> ids) {
        DocumentTable documents = new DocumentTable(stores);
        lock.readLock().lock();
        try {
            if (closed) {
                throw unavailable();
            }
            return ids.stream()
                    .map(id -> documents.live(new DocumentKey(shard.index(), shard.number(), id)))
                    .toList();
        } catch (InvalidStateStoreException e) {
            throw unavailable();
        } finally {
            lock.readLock().unlock();
        }
    }

    private TidemarkException unavailable() {
        return ErrorType.UNAVAILABLE_SHARDS.exception("partition [" + number + "] is changing its owner");
    }
}
