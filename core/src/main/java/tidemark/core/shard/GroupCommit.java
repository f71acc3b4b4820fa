package tidemark.core.shard;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Batches the items of concurrent callers into one log command. While a command is in flight, new items wait for the
 * next one; when none is in flight, items are sent at once. Any thread may call. It has no thread of its own: the
 * thread that delivers one answer sends the next command.
 *
 * @param <I> an item of a command
 * @param <R> the result of one such item
 */
public final class GroupCommit<I, R> {
    /** A submission of at least this many bytes gains nothing from batching, and is sent at once on its own. */
    private static final long UNBATCHED_BYTES = 64 << 10;

    private static final long MAX_BATCH_BYTES = 1 << 20;

    private record Member<I, R>(List<I> items, long weight, CompletableFuture<List<R>> results) {}

    private final ToLongFunction<I> weight;
    private final Function<List<I>, CompletableFuture<List<R>>> send;
    private final Deque<Member<I, R>> waiting = new ArrayDeque<>();
    private boolean inFlight;

    /**
     * Creates a batcher. {@code send} must return one result for each item within a bounded time. If it fails, the
     * whole batch fails.
     */
    public GroupCommit(ToLongFunction<I> weight, Function<List<I>, CompletableFuture<List<R>>> send) {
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
        if (join(member)) {
            sendNext();
        }
        return member.results();
    }

    /** Queues a submission, and returns whether the caller must send it because no command is in flight. */
    private synchronized boolean join(Member<I, R> member) {
        waiting.add(member);
        boolean wasIdle = !inFlight;
        inFlight = true;
        return wasIdle;
    }

    private synchronized List<Member<I, R>> nextGroup() {
        List<Member<I, R>> group = new ArrayList<>();
        for (long total = 0;
                total < MAX_BATCH_BYTES && !waiting.isEmpty();
                total += group.getLast().weight()) {
            group.add(waiting.removeFirst());
        }
        inFlight = !group.isEmpty();
        return group;
    }

    // The ignored future has nothing to report that the members' futures do not.
    @SuppressWarnings("FutureReturnValueIgnored")
    private void sendNext() {
        List<Member<I, R>> group = nextGroup();
        if (!group.isEmpty()) {
            List<I> items = new ArrayList<>();
            group.forEach(member -> items.addAll(member.items()));
            // {@code thenCompose} turns an exception from send into a failure of this batch alone.
            CompletableFuture.completedFuture(items).thenCompose(send).whenComplete((results, failure) -> {
                sendNext();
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
