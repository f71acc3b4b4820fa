package tidemark.core.shard;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import tidemark.core.concurrent.Environment;

/**
 * Batches the items of concurrent callers into one log command. While a command is in flight, new items wait for the
 * next one; when none is in flight, items are sent at once. Any thread may call. It has no thread of its own.
 *
 * <p>Callers that write again as soon as they are answered would split into two groups that take turns, each waiting for
 * the other's sync. So after an answer, the next command lingers until those callers are back, for at most as long as the
 * last one took. If they do not come back, as when requests arrive independently, it stops lingering for a while.
 *
 * @param <I> an item of a command
 * @param <R> the result of one such item
 */
public final class GroupCommit<I, R> {
    /** A submission of at least this many bytes gains nothing from batching, and is sent at once on its own. */
    private static final long UNBATCHED_BYTES = 64 << 10;

    private static final long MAX_BATCH_BYTES = 1 << 20;

    private static final int MAX_BACKOFF = 127;

    private record Member<I, R>(List<I> items, long weight, CompletableFuture<List<R>> results) {}

    private final Environment environment;
    private final Duration maxLinger;
    private final ToLongFunction<I> weight;
    private final Function<List<I>, CompletableFuture<List<R>>> send;

    // The monitor guards the fields below.
    private final Deque<Member<I, R>> waiting = new ArrayDeque<>();
    private long waitingBytes;
    private boolean inFlight;
    private long commandsSent;

    /** The number of waiting callers at which the next command is sent, unless its linger ends first. */
    private int awaitedCallers;

    private boolean lastLingerPaid;
    private int commandsWithoutLinger;

    /** It doubles whenever a linger is in vain, and halves while the callers keep coming back. */
    private int backoff;

    /**
     * Creates a batcher. {@code send} must return one result for each item within a bounded time. If it fails, the
     * whole batch fails.
     */
    public GroupCommit(
            Environment environment,
            Duration maxLinger,
            ToLongFunction<I> weight,
            Function<List<I>, CompletableFuture<List<R>>> send) {
        this.environment = environment;
        this.maxLinger = maxLinger;
        this.weight = weight;
        this.send = send;
    }

    /** Submits items, which are sent in one command and in order. */
    public CompletableFuture<List<R>> submit(List<I> items) {
        long total = 0;
        for (I item : items) {
            total += weight.applyAsLong(item);
        }
        if (total >= UNBATCHED_BYTES) {
            return send.apply(items);
        }
        Member<I, R> member = new Member<>(items, total, new CompletableFuture<>());
        send(join(member));
        return member.results();
    }

    private synchronized List<Member<I, R>> join(Member<I, R> member) {
        waiting.add(member);
        waitingBytes += member.weight();
        if (awaitedCallers > 0 && waiting.size() >= awaitedCallers) {
            // Independent arrivals can fill one linger by chance, but rarely the next too, which waits for more.
            backoff = lastLingerPaid ? backoff / 2 : backoff;
            lastLingerPaid = true;
        }
        return nextGroup();
    }

    private synchronized List<Member<I, R>> answered(int callers, Duration took) {
        inFlight = false;
        // The slowest quarter is not waited for, since some may have left for good.
        int expected = waiting.size() + callers - callers / 4;
        if (commandsWithoutLinger > 0) {
            commandsWithoutLinger--;
        } else if (expected > 1 && maxLinger.isPositive() && waitingBytes < MAX_BATCH_BYTES) {
            awaitedCallers = expected;
            long command = commandsSent;
            environment.schedule(Comparators.min(took, maxLinger), () -> endLinger(command));
        }
        return nextGroup();
    }

    private synchronized void endLinger(long afterCommand) {
        if (commandsSent == afterCommand) {
            awaitedCallers = 0;
            lastLingerPaid = false;
            backoff = Math.min(2 * backoff + 1, MAX_BACKOFF);
            commandsWithoutLinger = backoff / 2;
            List<Member<I, R>> group = nextGroup();
            if (!group.isEmpty()) {
                // Sending may block, which the timer's thread must not.
                environment.startThread("group-commit", () -> send(group));
            }
        }
    }

    /** Takes the members of the next command, which the caller must send. It takes none if they have to wait. */
    private List<Member<I, R>> nextGroup() {
        if (inFlight || waiting.isEmpty() || (waiting.size() < awaitedCallers && waitingBytes < MAX_BATCH_BYTES)) {
            return List.of();
        }
        List<Member<I, R>> group = new ArrayList<>();
        for (long total = 0;
                total < MAX_BATCH_BYTES && !waiting.isEmpty();
                total += group.getLast().weight()) {
            group.add(waiting.removeFirst());
            waitingBytes -= group.getLast().weight();
        }
        inFlight = true;
        awaitedCallers = 0;
        commandsSent++;
        return group;
    }

    // The ignored future has nothing to report that the members' futures do not.
    @SuppressWarnings("FutureReturnValueIgnored")
    private void send(List<Member<I, R>> group) {
        if (!group.isEmpty()) {
            List<I> items = new ArrayList<>();
            group.forEach(member -> items.addAll(member.items()));
            Stopwatch took = environment.startStopwatch();
            // {@code thenCompose} turns an exception from send into a failure of this batch alone.
            CompletableFuture.completedFuture(items).thenCompose(send).whenComplete((results, failure) -> {
                send(answered(group.size(), took.elapsed()));
                deliver(group, results, failure);
            });
        }
    }

    private void deliver(List<Member<I, R>> group, List<R> results, @Nullable Throwable failure) {
        int from = 0;
        for (Member<I, R> member : group) {
            int to = from + member.items().size();
            if (failure == null) {
                member.results().complete(results.subList(from, to));
            } else {
                member.results().completeExceptionally(failure);
            }
            from = to;
        }
    }
}
