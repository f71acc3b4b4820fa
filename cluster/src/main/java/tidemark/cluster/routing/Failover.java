package tidemark.cluster.routing;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tidemark.cluster.transport.Action;
import tidemark.cluster.transport.RequestHandlers;
import tidemark.cluster.transport.Transport;
import tidemark.core.cluster.NodeInfo;
import tidemark.core.concurrent.Environment;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.error.TidemarkException;
import tidemark.core.shard.ShardFutures;

/**
 * Makes a call on one of the nodes that can answer it, and again on another when that one fails, stalls or is replaced.
 * A call to this node runs its handler directly. Any thread may use it. Closing ends the calls that are waiting.
 */
public final class Failover implements AutoCloseable {
    private static final Duration WATCH_INTERVAL = Duration.ofMillis(50);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);

    /** This cap keeps a deadline in nanoseconds from overflowing. */
    private static final Duration MAX_TIMEOUT = Duration.ofDays(365);

    /** One try at a call, which must end within the timeout. */
    @FunctionalInterface
    public interface Attempt<R> {
        CompletableFuture<R> make(NodeInfo node, Duration timeout);
    }

    private record Watched(NodeInfo node, CandidateNodes candidates, long deadlineNanos, CompletableFuture<?> result) {}

    private final NodeDirectory directory;
    private final Environment environment;
    private final Transport transport;
    private final RequestHandlers local;
    private final Map<Long, Watched> watched = new ConcurrentHashMap<>();
    private final AtomicLong calls = new AtomicLong();
    private final AtomicBoolean isWatching = new AtomicBoolean();
    private final ExecutorService stallingCalls = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("call-", 1).daemon().factory());
    private volatile boolean closed;

    public Failover(NodeDirectory directory, Environment environment, Transport transport, RequestHandlers local) {
        this.directory = directory;
        this.environment = environment;
        this.transport = transport;
        this.local = local;
    }

    NodeDirectory directory() {
        return directory;
    }

    /** Makes a call that is safe to repeat, and fails as unavailable if no node has answered within the timeout. */
    @CanIgnoreReturnValue
    public <Q, R> R call(CandidateNodes candidates, Duration timeout, Action<Q, R> action, Q request) {
        return call(candidates, timeout, Duration.ZERO, attempt(candidates, action, request));
    }

    /** Makes attempts until one succeeds. One that is still running when the timeout passes gets {@code overtime}. */
    public <R> R call(CandidateNodes candidates, Duration timeout, Duration overtime, Attempt<R> attempt) {
        return retry(candidates, environment.startStopwatch(), timeout, overtime, attempt, null);
    }

    /** Works like {@link #call}, but does not wait. It needs a thread only if the first attempt fails. */
    public <R> CompletableFuture<R> callAsync(
            CandidateNodes candidates, Duration timeout, Duration overtime, Attempt<R> attempt) {
        Stopwatch waited = environment.startStopwatch();
        Function<@Nullable Failure, CompletableFuture<R>> goOn = last ->
                environment.supplyAsync("failover", () -> retry(candidates, waited, timeout, overtime, attempt, last));
        List<NodeInfo> nodes = candidates.nodes().apply(directory.view());
        if (nodes.isEmpty()) {
            return goOn.apply(null);
        }
        return attempt.make(nodes.getFirst(), timeout.plus(overtime))
                .exceptionallyCompose(thrown -> ShardFutures.failureOf(thrown)
                        .filter(Failover::isWorthRetrying)
                        .map(goOn)
                        .orElseGet(() -> CompletableFuture.failedFuture(thrown)));
    }

    /** Returns the attempt that sends this request. */
    public <Q, R> Attempt<R> attempt(CandidateNodes candidates, Action<Q, R> action, Q request) {
        return (node, timeout) -> send(node, candidates, timeout, action, request);
    }

    /** Calls one node once, and waits for as long as it stays among the candidates. */
    @CanIgnoreReturnValue
    public <Q, R> R callOnce(
            NodeInfo node, CandidateNodes candidates, Duration timeout, Action<Q, R> action, Q request) {
        return await(send(node, candidates, timeout, action, request));
    }

    /**
     * Calls one node once. A paused or unreachable node gives no error, so the call fails with an unknown outcome once
     * the timeout has passed or the node is no longer a candidate.
     */
    public <Q, R> CompletableFuture<R> send(
            NodeInfo node, CandidateNodes candidates, Duration timeout, Action<Q, R> action, Q request) {
        if (!node.run().equals(directory.self().run())) {
            CompletableFuture<R> sent = transport.send(node.url(), action, request);
            return watch(sent, node, candidates, timeout, () -> sent.cancel(false));
        }
        // A local call runs to its end, since an interrupt would close the files that Lucene or RocksDB is using.
        CompletableFuture<R> running = candidates.mayStallLocally()
                ? CompletableFuture.completedFuture(request)
                        .thenComposeAsync(same -> local.handle(action, same), stallingCalls)
                : local.handle(action, request);
        return running.isDone() ? running : watch(running, node, candidates, timeout, () -> {});
    }

    @Override
    public void close() {
        closed = true;
        checkWatched();
        stallingCalls.shutdown();
    }

    private <R> R retry(
            CandidateNodes candidates,
            Stopwatch waited,
            Duration timeout,
            Duration overtime,
            Attempt<R> attempt,
            @Nullable Failure earlier) {
        Set<NodeInfo> tried = new HashSet<>();
        Failure last = earlier;
        try {
            do {
                Optional<NodeInfo> next = candidates.nodes().apply(directory.view()).stream()
                        .filter(tried::add)
                        .findFirst();
                if (next.isEmpty()) {
                    tried.clear();
                    environment.sleep(pauseAfter(waited.elapsed()));
                    continue;
                }
                try {
                    return await(attempt.make(next.get(), timeout.plus(overtime).minus(waited.elapsed())));
                } catch (TidemarkException e) {
                    last = e.failure();
                    if (!isWorthRetrying(last)) {
                        throw e;
                    }
                }
            } while (waited.elapsed().compareTo(timeout) < 0
                    && !closed
                    && !Thread.currentThread().isInterrupted());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        Failure failure = ErrorType.UNAVAILABLE_SHARDS.failure(
                "could not reach " + candidates.what() + " within " + timeout.toMillis() + " ms");
        throw (last == null ? failure : failure.causedBy(last)).exception();
    }

    private static boolean isWorthRetrying(Failure failure) {
        return failure.is(ErrorType.UNAVAILABLE_SHARDS) || failure.is(ErrorType.OUTCOME_UNKNOWN);
    }

    /** The pause grows in a long outage, when thousands of calls may be waiting. */
    private static Duration pauseAfter(Duration waited) {
        return Comparators.min(Comparators.max(waited.dividedBy(100), WATCH_INTERVAL), LONGEST_PAUSE);
    }

    private static <R> R await(CompletableFuture<R> call) {
        try {
            return call.get();
        } catch (ExecutionException e) {
            Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
            throw new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ErrorType.OUTCOME_UNKNOWN.exception("stopped waiting for another node");
        }
    }

    // The ignored futures have nothing to report that the returned one does not.
    @SuppressWarnings("FutureReturnValueIgnored")
    private <R> CompletableFuture<R> watch(
            CompletableFuture<R> call, NodeInfo node, CandidateNodes candidates, Duration timeout, Runnable cancel) {
        CompletableFuture<R> result = call.copy();
        long number = calls.incrementAndGet();
        long deadline =
                environment.nanoTime() + Comparators.min(timeout, MAX_TIMEOUT).toNanos();
        watched.put(number, new Watched(node, candidates, deadline, result));
        result.whenComplete((value, failure) -> {
            watched.remove(number);
            if (!call.isDone()) {
                cancel.run();
            }
        });
        watchSoon();
        return result;
    }

    /** One timer checks all the calls, which is cheaper than a timer for each. It runs only while calls are waiting. */
    private void watchSoon() {
        if (!isWatching.get() && isWatching.compareAndSet(false, true)) {
            // What is chained to a call may send the next, and so block, which the timer's own thread must not.
            environment.schedule(WATCH_INTERVAL, () -> {
                isWatching.set(false);
                if (!watched.isEmpty()) {
                    environment.startThread("call-watcher", this::checkWatched);
                    watchSoon();
                }
            });
        }
    }

    private void checkWatched() {
        long now = environment.nanoTime();
        for (Watched call : watched.values()) {
            try {
                if (closed
                        || now - call.deadlineNanos() >= 0
                        || !call.candidates().nodes().apply(directory.view()).contains(call.node())) {
                    throw ErrorType.OUTCOME_UNKNOWN.exception(
                            "no answer from " + call.node().name());
                }
            } catch (TidemarkException e) {
                call.result().completeExceptionally(e);
            }
        }
    }
}
