package tidemark.cluster.routing;

import static tidemark.core.shard.ShardFutures.await;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tidemark.cluster.write.DiskUse;
import tidemark.core.cluster.Cluster;
import tidemark.core.cluster.ClusterClock;
import tidemark.core.cluster.DiskShortage;
import tidemark.core.cluster.Role;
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
import tidemark.core.shard.GroupCommit;
import tidemark.core.shard.LocalOwner;
import tidemark.core.shard.OwnerNode;
import tidemark.core.shard.ShardId;
import tidemark.core.shard.ShardOwners;
import tidemark.core.write.StoredDocument;
import tidemark.core.write.Verdict;

/**
 * Routes commands and reads to the current owner of each partition, and follows failovers. Concurrent writes to one
 * partition are grouped into one command. Any thread may call.
 */
public final class RoutedOwners implements ShardOwners {
    /**
     * An owner that has received a read gets this much extra time to pass its read barrier, however short the timeout.
     */
    private static final Duration OVERTIME = Duration.ofSeconds(3);

    private final int partitionCount;
    private final Cluster cluster;
    private final ClusterClock clock;
    private final Failover failover;
    private final @Nullable LocalOwner local;
    private final List<GroupCommit<Operation, Verdict>> writes;
    private final ConditionalWriteThrottle throttle = new ConditionalWriteThrottle();

    /** Creates the router. {@code local} is null on a node without the store role. */
    public RoutedOwners(
            int partitionCount, Cluster cluster, ClusterClock clock, Failover failover, @Nullable LocalOwner local) {
        this.partitionCount = partitionCount;
        this.cluster = cluster;
        this.clock = clock;
        this.failover = failover;
        this.local = local;
        this.writes = IntStream.range(0, partitionCount)
                .mapToObj(partition -> new GroupCommit<Operation, Verdict>(
                        Operation::weight,
                        operations ->
                                send(partition, new Command.Write(operations)).thenApply(Answer.Verdicts::of)))
                .toList();
    }

    @Override
    public int partitionCount() {
        return partitionCount;
    }

    @Override
    public boolean isServing(int partition) {
        return soleOwnerOf(partition) != null
                || cluster.view().ownerOf(partition).isPresent();
    }

    @Override
    public ClusterClock clock() {
        return clock;
    }

    @Override
    public CompletableFuture<Answer> submit(int partition, Command command) {
        // Disk space is checked before writes are batched, so that a delete is never rejected because of the other
        // writes in its batch.
        Optional<DiskShortage> shortage = DiskUse.shortageAgainst(command, cluster.view());
        if (shortage.isPresent()) {
            return CompletableFuture.failedFuture(shortage.get().refusal().exception());
        }
        if (!(command instanceof Command.Write(List<Operation> operations))) {
            return send(partition, command);
        }
        Supplier<CompletableFuture<Answer>> log =
                () -> writes.get(partition).submit(operations).thenApply(Answer.Verdicts::new);
        LocalOwner sole = soleOwnerOf(partition);
        if (sole == null || operations.size() != 1 || !ConditionalWriteThrottle.appliesTo(operations.getFirst())) {
            return log.get();
        }
        Operation only = operations.getFirst();
        return throttle.submit(only.key(), () -> sole.conflictOf(partition, only), log);
    }

    /**
     * Sends a tick to every partition. This appends to the log and to both changelogs, since the internal changelog
     * stores the tick's answer.
     */
    public void tickAll() {
        IntStream.range(0, partitionCount).forEach(partition -> submitOnce(partition, new Command.Tick()));
    }

    private CompletableFuture<Answer> send(int partition, Command command) {
        LocalOwner sole = soleOwnerOf(partition);
        return sole != null
                ? sole.submit(partition, command)
                : CompletableFuture.supplyAsync(() -> submitOnce(partition, command), failover.threads());
    }

    @Override
    public List<Optional<StoredDocument>> get(ShardId shard, List<String> ids) {
        if (ids.size() == 1) {
            throttle.awaitLeader(new DocumentKey(shard.index(), shard.number(), ids.getFirst()));
        }
        return ask(shard.partition(), owner -> owner.get(shard, ids));
    }

    @Override
    public Optional<BatchResult> readKeys(KeyBatch batch) {
        return ask(KeyBatch.PARTITION, owner -> owner.readKeys(batch));
    }

    @Override
    public Optional<CatalogEntries> catalogAfter(long knownVersion, Duration timeout) {
        return ask(CatalogEntries.PARTITION, timeout, owner -> owner.catalogAfter(knownVersion));
    }

    @Override
    public CompletableFuture<Long> publish(int partition) {
        return askAsync(partition, owner -> owner.publish(partition));
    }

    @Override
    public CompletableFuture<Long> publishRefresh(ShardId shard) {
        LocalOwner sole = soleOwnerOf(shard.partition());
        if (sole != null
                && cluster.self().has(Role.INDEXER)
                && cluster.view().nodes().size() == 1) {
            return CompletableFuture.completedFuture(sole.promiseRefresh(shard));
        }
        return askAsync(shard.partition(), owner -> owner.publishRefresh(shard));
    }

    @Override
    public long refreshPosition(ShardId shard, Duration timeout) {
        return ask(shard.partition(), timeout, owner -> owner.refreshPosition(shard));
    }

    /**
     * Sends a command, and resends it to new owners until one answers. Every copy has the same envelope, so the command
     * is applied only once.
     */
    private Answer submitOnce(int partition, Command command) {
        Envelope envelope = Envelope.at(clock.now(), true, command);
        AtomicInteger mayHaveArrived = new AtomicInteger();
        try {
            Answer answer = failover.call(CandidateNodes.ownerOf(partition), Envelope.TIMEOUT, (node, services) -> {
                mayHaveArrived.incrementAndGet();
                try {
                    return await(services.get(OwnerNode.class).submit(partition, envelope));
                } catch (TidemarkException e) {
                    if (e.failure().status() != ErrorType.OUTCOME_UNKNOWN.status()) {
                        mayHaveArrived.decrementAndGet();
                    }
                    throw e;
                }
            });
            if (answer instanceof Answer.Late && mayHaveArrived.get() > 1) {
                throw ErrorType.UNAVAILABLE_SHARDS.exception("the resend came too late to learn what became of it");
            }
            return answer;
        } catch (TidemarkException e) {
            // A 429 or a 503 promises that nothing was applied, so it is passed on only if no copy can have arrived.
            throw mayHaveArrived.get() == 0
                    ? e
                    : ErrorType.OUTCOME_UNKNOWN
                            .failure("the change may or may not have been applied")
                            .causedBy(e.failure())
                            .exception();
        }
    }

    private <T> T ask(int partition, Function<OwnerNode, T> call) {
        return ask(partition, READ_TIMEOUT, call);
    }

    private <T> T ask(int partition, Duration timeout, Function<OwnerNode, T> call) {
        LocalOwner sole = soleOwnerOf(partition);
        return sole != null
                ? call.apply(sole)
                : failover.call(
                        CandidateNodes.ownerOf(partition),
                        timeout,
                        OVERTIME,
                        (node, services) -> call.apply(services.get(OwnerNode.class)));
    }

    private <T> CompletableFuture<T> askAsync(int partition, Function<OwnerNode, CompletableFuture<T>> call) {
        LocalOwner sole = soleOwnerOf(partition);
        return sole != null
                ? call.apply(sole)
                : CompletableFuture.supplyAsync(
                        () -> ask(partition, owner -> await(call.apply(owner))), failover.threads());
    }

    private @Nullable LocalOwner soleOwnerOf(int partition) {
        return local != null && local.isSole() && local.isServing(partition) ? local : null;
    }
}
