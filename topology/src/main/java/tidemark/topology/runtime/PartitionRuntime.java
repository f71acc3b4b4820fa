package tidemark.topology.runtime;

import static java.util.function.Predicate.not;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.concurrent.Environment;
import tidemark.core.error.TidemarkException;
import tidemark.core.keys.KeyBatch;
import tidemark.core.log.Answer;
import tidemark.core.log.CatalogEntries;
import tidemark.core.log.CatalogLeaseHolder;
import tidemark.core.log.Command;
import tidemark.core.log.CommandFormat;
import tidemark.core.log.Envelope;
import tidemark.core.log.LeaseHolders;
import tidemark.core.log.PartitionProgress;
import tidemark.core.memory.HeapShare;
import tidemark.core.shard.KeyspaceOwner;
import tidemark.topology.machine.PartitionMachine;
import tidemark.topology.machine.PartitionMachine.Decision;
import tidemark.topology.state.CatalogTable;
import tidemark.topology.state.LeaseTable;
import tidemark.topology.state.NewIndexFilter;
import tidemark.topology.state.ProgressTable;
import tidemark.topology.state.Store;
import tidemark.topology.state.StoreClosedException;
import tidemark.topology.state.Stores;
import tidemark.topology.state.TransactionTable;

/**
 * One partition, for as long as this node is assigned to it. It applies the log's commands to the stores, takes the
 * partition over, and then serves commands. {@link OwnedShards} and {@link OwnedKeyspace} answer reads through it.
 *
 * <p>One thread at a time calls {@link #apply}, {@link #flush}, {@link #tick} and {@link #close}, and an exception from them must end the
 * assignment. Any thread may read and submit. Reads see only whole commands. They include those whose writes are not in
 * the changelog yet, which is safe because the commands are durable.
 */
public final class PartitionRuntime {
    /** How often {@link #tick} should be called. */
    public static final Duration TICK_INTERVAL = Duration.ofMillis(250);

    private static final Logger LOG = LoggerFactory.getLogger(PartitionRuntime.class);

    /** A partition without Redis keys reads only a few entries of its internal store again and again. */
    private static final int SMALL_CACHE_BYTES = 256 << 10;

    /** A node that another has replaced gets this long to learn that it has lost the assignment too. */
    private static final Duration RETAKE_DELAY = Duration.ofSeconds(1);

    /** Checks that the log has not lost commands that the stores hold. */
    @FunctionalInterface
    public interface LogCheck {
        /** Fails with an {@link IllegalStateException} if the loss is certain. Any other failure is retried. */
        CompletableFuture<?> requireCommandsUpTo(long position);
    }

    /**
     * A command that has been applied.
     *
     * @param needsCommit whether the changelog should be committed at once, because someone waits to read it
     */
    public record Applied(Decision decision, boolean needsCommit) {}

    /** A takeover command on its way into the log. The future is done once it has been applied or has failed. */
    private record TakeoverAttempt(UUID id, CompletableFuture<Void> over, Stopwatch age) {}

    /** This node's latest term. It serves requests from when it holds the lease until the term ends. */
    private record Ownership(OwnerTerm term, CatalogLeases catalogLeases, AtomicBoolean holdsLease) {
        boolean isServing() {
            return holdsLease.get() && !term.hasEnded();
        }
    }

    private final int number;
    private final OwnerContext context;
    private final Environment environment;
    private final LocalPartitions node;
    private final LogCheck logCheck;
    private final WriteBackStore internal;
    private final Stores stores;
    private final PartitionMachine machine;
    private final OwnedKeyspace keyspace;
    private final OwnedShards shards;
    private final SweepPacer sweepPacer;
    private final ShardActivity activity;
    private final LockWaiters waiters = new LockWaiters();
    private final ReadWriteLock lock = new ReentrantReadWriteLock();

    private TakeoverAttempt takeover;
    private long noTakeoverBeforeNanos;
    private CompletableFuture<?> sweep = CompletableFuture.completedFuture(true);
    private volatile @Nullable Ownership ownership;
    private volatile boolean closed;
    private volatile CatalogEntries catalog = CatalogEntries.EMPTY;
    private volatile PartitionProgress progress;

    /** The position of the last command that changed anything that a search could show. */
    private volatile long lastChange;

    private volatile long lastCommitRequest = -1;

    PartitionRuntime(int number, Stores stores, LogCheck logCheck, OwnerContext context, LocalPartitions node) {
        this.number = number;
        this.context = context;
        this.environment = context.environment();
        this.node = node;
        this.logCheck = logCheck;
        this.internal = new WriteBackStore(
                stores.internal(), number == KeyBatch.PARTITION ? HeapShare.KEY_CACHE.bytes() : SMALL_CACHE_BYTES);
        this.stores = new Stores(new NewIndexFilter(stores.documents(), context.filteredIds()), internal);
        this.machine = new PartitionMachine(this.stores, context.documentCheck());
        this.keyspace = new OwnedKeyspace(this, internal, environment, context.clock());
        this.progress = new ProgressTable(stores).read();
        this.sweepPacer = new SweepPacer(environment.nanoTime());
        this.activity = new ShardActivity(
                number, node.recentChanges(), progress.position(), new TransactionTable(stores).prepared());
        this.shards = new OwnedShards(this, machine, activity, waiters, node.getCache(), environment);
        this.noTakeoverBeforeNanos = environment.nanoTime();
        context.clock().advanceTo(progress.clock());
        this.takeover = takeOver();
    }

    public PartitionProgress progress() {
        return progress;
    }

    public boolean isServing() {
        Ownership current = ownership;
        return current != null && current.isServing();
    }

    /**
     * Applies the command at the next offset of the log, and answers its caller at once: the command is durable, and a
     * replay would give the same answer. Returns empty if the stores already hold its effects.
     */
    public Optional<Applied> apply(long offset, Envelope envelope) {
        Decision decision = machine.decide(offset, envelope).orElse(null);
        if (decision == null) {
            return Optional.empty();
        }
        Command command = envelope.command();
        boolean isTakeover = command instanceof Command.Takeover;
        OwnerTerm term = liveTerm();
        if (isTakeover && term != null) {
            term.end("another node has taken over");
            noTakeoverBeforeNanos = environment.nanoTime() + RETAKE_DELAY.toNanos();
        }
        store(command, decision);
        if (isTakeover || command.mayChangeCatalog()) {
            catalog = catalogAfter(command, decision.answer());
        }
        boolean needsCommit = (isTakeover || command instanceof Command.Publish) && lastChange > lastCommitRequest;
        if (needsCommit) {
            lastCommitRequest = offset;
        }
        if (envelope.id().equals(takeover.id())) {
            beginTerm();
        } else if (term != null && !term.hasEnded()) {
            keyspace.applied(decision.keyEvents());
            answer(term, envelope, decision);
            if (command instanceof Command.Tick tick && tick.sweepsDeletedIndices()) {
                sweepOn(term);
            }
        }
        decision.contention().released().forEach(waiters::wake);
        if (internal.needsFlush()) {
            flush();
        }
        return Optional.of(new Applied(decision, needsCommit));
    }

    /** Writes all that is held back to the stores. It must precede every commit of them, even one after {@link #close}. */
    public void flush() {
        internal.flush();
    }

    /** Returns the writes that the internal store may lack until the next {@link #flush}. Call it between commands. */
    public List<Store.Write> heldBackWrites() {
        return internal.heldBack();
    }

    /** Does the periodic work: retries the takeover, ends overdue waits, and sweeps what has expired. */
    public void tick() {
        waiters.wakeAll();
        OwnerTerm term = liveTerm();
        if (term != null) {
            term.endIfOverdue();
        } else {
            retryTakeover();
        }
        Ownership current = ownership;
        if (current == null || !current.isServing()) {
            keyspace.endWaits();
            return;
        }
        keyspace.tick();
        long now = context.clock().now();
        machine.overdue(now).forEach(node.recovery()::report);
        current.catalogLeases().pruneExpired();
        if (sweep.isDone()) {
            boolean sweepsIndices =
                    sweepPacer.takeTurn(machine.hasRetiredEntries(), node.served(), environment.nanoTime());
            if (sweepsIndices || machine.hasExpiredEntries(now, environment.currentTimeMillis())) {
                sweep = current.term().append(new Command.Tick(sweepsIndices));
            }
        }
    }

    /** Ends every wait on this partition. Call it before the stores close. */
    public void close() {
        boolean wasServing = isServing();
        lock.writeLock().lock();
        try {
            closed = true;
            node.getCache().invalidateAll(number);
        } finally {
            lock.writeLock().unlock();
        }
        OwnerTerm term = liveTerm();
        if (term != null) {
            term.end("the partition was assigned to another node, or this node is stopping");
            if (wasServing) {
                // This node reads no more. If the log still takes this, the successor need not wait for the lease.
                term.appendLast(new Command.ReleaseLease());
            }
        }
        waiters.wakeAll();
        keyspace.endWaits();
        activity.clear();
        node.remove(number, this);
    }

    /** Runs a read between two commands. A scan copies all uncommitted writes, so use gets where speed matters. */
    public <T> T betweenCommands(Function<Stores, T> reading) {
        lock.readLock().lock();
        try {
            if (closed) {
                throw unavailable();
            }
            return reading.apply(stores);
        } catch (StoreClosedException e) {
            throw unavailable();
        } finally {
            lock.readLock().unlock();
        }
    }

    /** Runs a read, and returns its result once it is certain that the read saw every acknowledged write. */
    public <T> CompletableFuture<T> read(Function<Stores, T> reading) {
        OwnerTerm current = servingTerm();
        return current.confirm(betweenCommands(reading));
    }

    CompletableFuture<Answer> submit(Envelope envelope) {
        Ownership current = serving();
        return envelope.command().mayChangeCatalog()
                ? current.catalogLeases().change(envelope)
                : current.term().append(envelope);
    }

    CatalogLeases catalogLeases() {
        return serving().catalogLeases();
    }

    OwnedShards shards() {
        return shards;
    }

    /** Returns the term in which this node serves the partition, or throws if there is none. */
    OwnerTerm servingTerm() {
        return serving().term();
    }

    boolean isClosed() {
        return closed;
    }

    KeyspaceOwner keyspace() {
        return keyspace;
    }

    boolean isRestoring() {
        return catalog.isRestoring();
    }

    /** Has the changelog committed, so that its readers see all changes so far, and returns the position to wait for. */
    CompletableFuture<Long> publish() {
        OwnerTerm current = servingTerm();
        long known = betweenCommands(ignored -> lastChange);
        if (known <= lastCommitRequest) {
            return current.confirm(known);
        }
        return current.append(new Command.Publish()).handle((answer, failure) -> {
            if (!(answer instanceof Answer.Applied)) {
                throw unavailable();
            }
            return Math.min(lastChange, lastCommitRequest);
        });
    }

    private void sweepOn(OwnerTerm term) {
        if (sweepPacer.mayGoOn(node.served(), environment.nanoTime()) && machine.hasRetiredEntries()) {
            sweep = term.append(new Command.Tick(true));
        }
    }

    /** Reads the stored catalog only if it does not follow from the one in memory, since that takes a scan of all of it. */
    private CatalogEntries catalogAfter(Command command, Answer answer) {
        CatalogTable table = new CatalogTable(stores);
        CatalogEntries known = catalog;
        if (command instanceof Command.ChangeCatalog change) {
            if (table.version() == known.version()) {
                return known;
            }
            if (answer instanceof Answer.Applied
                    && change.expectedVersion() == known.version()
                    && table.version() == known.version() + 1) {
                return known.after(change);
            }
        }
        return table.read();
    }

    private void store(Command command, Decision decision) {
        lock.writeLock().lock();
        try {
            node.getCache().invalidate(number, decision.changes().documentWrites());
            decision.changes().apply();
            progress = decision.progress();
            // A client that has read a write may search at once, and the search must cover that write.
            activity.applied(command, decision);
            if (command instanceof Command.Takeover
                    || (decision.concernsIndexers() && !(command instanceof Command.Tick))) {
                lastChange = progress.position();
            }
        } finally {
            lock.writeLock().unlock();
        }
        context.clock().advanceTo(progress.clock());
    }

    /**
     * Answers a command. If it met a lock, the answer is delayed until a retry could succeed, so that callers need not
     * poll. A plain write is answered at once: it batches unrelated requests, which must not wait for this lock.
     */
    private void answer(OwnerTerm current, Envelope envelope, Decision decision) {
        Command command = envelope.command();
        if (command instanceof Command.Retire retire && decision.answer() instanceof Answer.Applied) {
            current.forgetRefreshes(retire.index());
        }
        node.meter().count(decision);
        Runnable deliver = current.applied(envelope, decision.answer(), decision.progress());
        UUID blockedBy = decision.contention().blockedBy();
        if (blockedBy == null || command instanceof Command.Write) {
            deliver.run();
        } else {
            waiters.add(blockedBy, deliver);
        }
        if (command.mayChangeCatalog()) {
            node.catalogChanged();
        }
    }

    // The ignored future has nothing to report that the attempt's own does not.
    @SuppressWarnings("FutureReturnValueIgnored")
    private TakeoverAttempt takeOver() {
        TakeoverAttempt attempt =
                new TakeoverAttempt(environment.randomId(), new CompletableFuture<>(), environment.startStopwatch());
        logCheck.requireCommandsUpTo(progress.position()).whenComplete((whole, failure) -> {
            if (failure != null) {
                attempt.over().completeExceptionally(failure);
            } else if (!closed) {
                Envelope envelope = Envelope.of(
                                attempt.id(),
                                context.clock().now(),
                                false,
                                new Command.Takeover(PartitionMachine.RULES))
                        .dated(environment.currentTimeMillis())
                        .under(context.limits());
                context.log().append(number, CommandFormat.encode(envelope), attempt.over()::completeExceptionally);
            }
        });
        return attempt;
    }

    private void retryTakeover() {
        if (takeover.over().isCompletedExceptionally()
                && takeover.over().exceptionNow() instanceof IllegalStateException lost) {
            throw lost;
        }
        boolean isOver = takeover.over().isDone() || takeover.age().elapsed().compareTo(Envelope.TIMEOUT) > 0;
        if (isOver && environment.nanoTime() - noTakeoverBeforeNanos >= 0) {
            takeover = takeOver();
        }
    }

    /**
     * Begins a term at this node's own takeover, by which every command that an earlier owner answered has been applied.
     * That owner may still answer reads until its lease has ended.
     */
    private void beginTerm() {
        takeover.over().complete(null);
        OwnerTerm begun = new OwnerTerm(number, progress, context, why -> {
            LOG.info("Gave up partition {}: {}", number, why);
            context.peers().ownershipChanged();
        });
        LeaseHolders earlier = new LeaseTable(stores).read();
        Ownership next = new Ownership(
                begun, new CatalogLeases(begun, context, earlier.catalog(), () -> catalog), new AtomicBoolean());
        ownership = next;
        Runnable serve = () -> acquireLease(next, earlier.catalog());
        // A lease with this node's id was held by this process or by one that has ended, so nobody uses it.
        if (earlier.owner().filter(not(context.self().id()::equals)).isPresent()) {
            environment.schedule(
                    OwnerLease.withDriftMargin(OwnerLease.DURATION), () -> environment.startThread("takeover", serve));
        } else {
            serve.run();
        }
    }

    /** Records this node as the holder of the lease, and then serves. */
    @SuppressWarnings("FutureReturnValueIgnored") // A failure ends the term, and the next tick takes over again.
    private void acquireLease(Ownership next, List<CatalogLeaseHolder> catalogHolders) {
        LeaseHolders holders = new LeaseHolders(Optional.of(context.self().id()), catalogHolders);
        next.term().append(new Command.Lease(holders)).whenComplete((answer, failure) -> {
            if (answer instanceof Answer.Applied) {
                keyspace.beginServing();
                next.holdsLease().set(true);
                LOG.info(
                        "Took over partition {} in term {}", number, next.term().number());
                context.peers().ownershipChanged();
                node.catalogChanged();
            } else {
                next.term().end("it could not acquire the lease");
            }
        });
    }

    private @Nullable OwnerTerm liveTerm() {
        Ownership current = ownership;
        return current == null || current.term().hasEnded() ? null : current.term();
    }

    private Ownership serving() {
        Ownership current = ownership;
        if (current == null || !current.isServing()) {
            throw unavailable();
        }
        return current;
    }

    private TidemarkException unavailable() {
        return OwnerTerm.unavailable(number);
    }
}
