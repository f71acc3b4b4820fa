package tidemark.topology.log;

import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.log.Answer;
import tidemark.core.log.Command;
import tidemark.core.log.CommandFormat;
import tidemark.core.log.Envelope;
import tidemark.core.log.LogLimits;

/**
 * Appends commands to the log, and completes each caller's future with the processor's answer. Any thread may call.
 * Closing fails the futures that are still waiting.
 */
public final class CommandLog implements AutoCloseable {
    private record Waiter(int partition, CompletableFuture<Answer> answer, long sinceNanos) {}

    private final CommandAppender appender;
    private final LogLimits limits;
    private final Map<UUID, Waiter> waiters = new ConcurrentHashMap<>();

    public CommandLog(CommandAppender appender, LogLimits limits) {
        this.limits = limits;
        this.appender = appender;
    }

    public CompletableFuture<Answer> append(int partition, Envelope envelope) {
        byte[] record = CommandFormat.encode(envelope.under(limits));
        if (record.length > limits.recordBytes()) {
            return CompletableFuture.failedFuture(ErrorType.CONTENT_TOO_LONG.exception(
                    "the change takes " + record.length + " bytes in the log, but the limit is " + limits.recordBytes()
                            + ", because of " + limits.cause()));
        }
        UUID id = envelope.id();
        Waiter waiter = new Waiter(partition, new CompletableFuture<>(), System.nanoTime());
        Waiter earlier = waiters.putIfAbsent(id, waiter);
        if (earlier != null) {
            // This is a resend of a command that is still in flight.
            return earlier.answer();
        }
        appender.send(partition, record, refusal -> fail(id, refusal));
        return waiter.answer();
    }

    /** Fills one offset with a command that does nothing. Nobody waits for its answer. */
    public void appendFiller(int partition) {
        appender.send(partition, CommandFormat.encode(Envelope.at(0, false, new Command.Barrier())), refusal -> {});
    }

    /** Completes the future of a command. Commands from other nodes or from before a restart have none here. */
    public void deliver(UUID id, Answer answer) {
        if (answer instanceof Answer.TooLarge) {
            fail(
                    id,
                    ErrorType.CONTENT_TOO_LONG.exception(
                            "the change or its answer is too large for " + limits.cause() + "; nothing was applied"));
            return;
        }
        Waiter waiter = waiters.remove(id);
        if (waiter != null) {
            waiter.answer().complete(answer);
        }
    }

    /** Fails the waiting commands of a partition whose task has closed. A resend to the next owner gets the answer. */
    public void abandon(int partition) {
        appender.abandon(partition);
        waiters.forEach((id, waiter) -> {
            if (waiter.partition() == partition) {
                abandon(id);
            }
        });
    }

    public void abandon(UUID id) {
        fail(id, unknown("the partition changed its owner"));
    }

    /**
     * Fails the commands that have waited too long. Call it periodically, which is cheaper than a timer for each
     * command.
     */
    public void failOverdue() {
        long now = System.nanoTime();
        waiters.forEach((id, waiter) -> {
            if (now - waiter.sinceNanos() > Envelope.TIMEOUT.toNanos()) {
                fail(id, unknown("no answer within " + Envelope.TIMEOUT.toSeconds() + " s"));
            }
        });
    }

    @Override
    public void close() {
        appender.close();
        waiters.keySet().forEach(id -> fail(id, unknown("the node is stopping")));
    }

    private void fail(UUID id, TidemarkException refusal) {
        Waiter waiter = waiters.remove(id);
        if (waiter != null) {
            waiter.answer().completeExceptionally(refusal);
        }
    }

    static TidemarkException overloaded() {
        return ErrorType.ES_REJECTED_EXECUTION.exception(
                "too many writes are waiting for the log; none of this one was applied");
    }

    static TidemarkException unknown(String why) {
        return ErrorType.OUTCOME_UNKNOWN.exception("the change may or may not have been applied: " + why);
    }
}
