package tidemark.topology.runtime;

import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import tidemark.core.cluster.ClusterClock;
import tidemark.core.concurrent.Environment;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.log.Answer;
import tidemark.core.log.Command;
import tidemark.core.log.CommandFormat;
import tidemark.core.log.Envelope;
import tidemark.core.log.LogLimits;
import tidemark.core.log.PartitionProgress;
import tidemark.core.shard.ShardId;

/**
 * One node's ownership of a partition, from its takeover until the next. It appends commands, keeps their callers
 * waiting, and holds the lease that they renew. Any thread may call.
 *
 * <p>Each command carries the term's number, and the state machine refuses it in any other term. So when a term loses
 * track of a command, it ends: the next takeover settles whether that command counts, and a resend gets the answer.
 */
final class OwnerTerm {
    private record Pending(CompletableFuture<Answer> answer, long sinceNanos) {}

    private final int partition;
    private final Environment environment;
    private final ClusterClock clock;
    private final CommandLog log;
    private final LogLimits limits;
    private final Consumer<String> onEnd;
    private final OwnerLease lease;
    private final PartitionProgress takeover;
    private final Map<UUID, Pending> pending = new ConcurrentHashMap<>();
    private final AtomicBoolean ended = new AtomicBoolean();

    /** The position of each shard's last refresh. It is not stored, because a takeover counts as a refresh. */
    private final Map<ShardId, Long> refreshes = new ConcurrentHashMap<>();

    private volatile PartitionProgress progress;

    OwnerTerm(int partition, PartitionProgress takeover, OwnerContext context, Consumer<String> onEnd) {
        this.partition = partition;
        this.environment = context.environment();
        this.clock = context.clock();
        this.log = context.log();
        this.limits = context.limits();
        this.onEnd = onEnd;
        this.lease = new OwnerLease(environment, this::renewLease);
        this.takeover = takeover;
        this.progress = takeover;
    }

    /** Returns the term's number. Restoring a backup raises it without a takeover. */
    long number() {
        return progress.term();
    }

    OwnerLease lease() {
        return lease;
    }

    boolean hasEnded() {
        return ended.get();
    }

    /** Appends a command of the owner's own, which is never resent. */
    CompletableFuture<Answer> append(Command command) {
        return append(Envelope.of(environment.randomId(), clock.now(), false, command));
    }

    CompletableFuture<Answer> append(Envelope envelope) {
        byte[] record = encode(envelope);
        if (record.length > limits.recordBytes()) {
            return CompletableFuture.failedFuture(ErrorType.CONTENT_TOO_LONG.exception(
                    "the change takes " + record.length + " bytes in the log, but the limit is " + limits.recordBytes()
                            + ", because of " + limits.cause()));
        }
        UUID id = envelope.id();
        Pending command = new Pending(new CompletableFuture<>(), environment.nanoTime());
        Pending earlier = pending.putIfAbsent(id, command);
        if (earlier != null) {
            // This is a resend of a command that is still in flight.
            return earlier.answer();
        }
        // This is checked after the put, so that a concurrent end cannot miss the command.
        if (hasEnded()) {
            fail(id, unavailable(partition));
        } else {
            log.append(partition, record, failure -> {
                if (failure.failure().is(ErrorType.OUTCOME_UNKNOWN)) {
                    end(failure.failure().reason());
                } else {
                    fail(id, failure);
                }
            });
        }
        return command.answer();
    }

    /** Appends a command after the term has ended. Nobody learns its answer. */
    void appendLast(Command command) {
        log.append(partition, encode(Envelope.of(environment.randomId(), clock.now(), false, command)), failure -> {});
    }

    /**
     * Takes note of a command that was applied in this term, and returns the task that gives its caller the answer.
     * Commands that another node appended have no caller here.
     */
    Runnable applied(Envelope envelope, Answer answer, PartitionProgress reached) {
        // A copy that an earlier term appended has the same id, but proves nothing about this term's append.
        Pending command = envelope.term() >= takeover.term() ? pending.remove(envelope.id()) : null;
        progress = reached;
        if (command == null) {
            return () -> {};
        }
        lease.extend(command.sinceNanos());
        return () -> deliver(answer, command.answer());
    }

    /** Returns a read's result once the lease proves that it was current. */
    <T> CompletableFuture<T> confirm(T result) {
        return hasEnded()
                ? CompletableFuture.failedFuture(unavailable(partition))
                : lease.confirm().thenApply(current -> result);
    }

    void recordRefresh(ShardId shard, long position) {
        refreshes.merge(shard, position, Math::max);
    }

    long refreshPosition(ShardId shard) {
        return Math.max(takeover.position(), refreshes.getOrDefault(shard, 0L));
    }

    void forgetRefreshes(UUID index) {
        refreshes.keySet().removeIf(shard -> shard.index().equals(index));
    }

    /** Ends the term if a command has waited too long. One periodic call is cheaper than a timer for each command. */
    void endIfOverdue() {
        long now = environment.nanoTime();
        if (pending.values().stream().anyMatch(command -> now - command.sinceNanos() > Envelope.TIMEOUT.toNanos())) {
            end("the log gave no answer within " + Envelope.TIMEOUT.toSeconds() + " s");
        }
    }

    /** Ends the term, and fails the waiting commands. A resend to the next owner gets their answers. */
    void end(String why) {
        if (ended.compareAndSet(false, true)) {
            onEnd.accept(why);
            TidemarkException unknown =
                    ErrorType.OUTCOME_UNKNOWN.exception("the change may or may not have been applied: " + why);
            pending.keySet().forEach(id -> fail(id, unknown));
        }
    }

    static TidemarkException unavailable(int partition) {
        return ErrorType.UNAVAILABLE_SHARDS.exception("partition [" + partition + "] is changing its owner");
    }

    private byte[] encode(Envelope envelope) {
        return CommandFormat.encode(
                envelope.dated(environment.currentTimeMillis()).under(limits).inTerm(number()));
    }

    /** A log that ends with the last command of this term holds no later takeover, and then no append is needed. */
    private CompletableFuture<?> renewLease() {
        long now = environment.nanoTime();
        long next = progress.position() + 1;
        if (hasEnded() || !log.knownEnd(partition).equals(OptionalLong.of(next))) {
            return append(new Command.Barrier());
        }
        lease.extend(now);
        return CompletableFuture.completedFuture(true);
    }

    private void deliver(Answer answer, CompletableFuture<Answer> caller) {
        switch (answer) {
            case Answer.Fenced() -> caller.completeExceptionally(unavailable(partition));
            case Answer.TooLarge() ->
                caller.completeExceptionally(ErrorType.CONTENT_TOO_LONG.exception(
                        "the change or its answer is too large for " + limits.cause() + "; nothing was applied"));
            default -> caller.complete(answer);
        }
    }

    private void fail(UUID id, TidemarkException failure) {
        Pending command = pending.remove(id);
        if (command != null) {
            command.answer().completeExceptionally(failure);
        }
    }
}
