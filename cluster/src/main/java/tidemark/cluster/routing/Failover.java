package tidemark.cluster.routing;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import tidemark.cluster.transport.NodeServices;
import tidemark.core.cluster.NodeInfo;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.error.TidemarkException;

/**
 * Makes a call on one of the nodes that can answer it, and again on another when that one fails, stalls or is replaced.
 * The call must be safe to repeat. Any thread may use it; closing lets no new call start.
 */
public final class Failover implements AutoCloseable {
    private static final long SHORTEST_PAUSE_MILLIS = 50;
    private static final long LONGEST_PAUSE_MILLIS = 1_000;
    /** This cap keeps the deadline in nanoseconds from overflowing. */
    private static final Duration MAX_TIMEOUT = Duration.ofDays(365);

    private final NodeDirectory directory;
    private final ExecutorService threads = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("call-", 1).daemon().factory());

    public Failover(NodeDirectory directory) {
        this.directory = directory;
    }

    NodeDirectory directory() {
        return directory;
    }

    ExecutorService threads() {
        return threads;
    }

    /** Makes the call, and fails as unavailable if no node has answered within the timeout. */
    public <T extends @Nullable Object> T call(
            CandidateNodes candidates, Duration timeout, BiFunction<NodeInfo, NodeServices, T> call) {

        return call(candidates, timeout, Duration.ZERO, call);
    }

    /** Makes the call. A node that is still working on it when the timeout passes gets {@code overtime} to finish. */
    public <T extends @Nullable Object> T call(
            CandidateNodes candidates,
            Duration timeout,
            Duration overtime,
            BiFunction<NodeInfo, NodeServices, T> call) {
        long deadline =
                System.nanoTime() + Comparators.min(timeout, MAX_TIMEOUT).toNanos();
        Stopwatch waited = Stopwatch.createStarted();
        Set<NodeInfo> tried = new HashSet<>();
        Failure last = null;
        try {
            do {
                Optional<NodeInfo> next = candidates.nodes().apply(directory.view()).stream()
                        .filter(tried::add)
                        .findFirst();
                if (next.isEmpty()) {
                    tried.clear();
                    Thread.sleep(pauseMillis(waited));
                    continue;
                }
                try {
                    return attempt(next.get(), candidates, deadline + overtime.toNanos(), call);
                } catch (TidemarkException e) {
                    last = e.failure();
                    if (!last.is(ErrorType.UNAVAILABLE_SHARDS) && !last.is(ErrorType.OUTCOME_UNKNOWN)) {
                        throw e;
                    }
                }
            } while (System.nanoTime() - deadline < 0);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        Failure failure = ErrorType.UNAVAILABLE_SHARDS.failure(
                "could not reach " + candidates.what() + " within " + timeout.toMillis() + " ms");
        throw (last == null ? failure : failure.causedBy(last)).exception();
    }

    /** Calls one node, and waits for as long as it stays among the candidates. */
    @CanIgnoreReturnValue
    public <T extends @Nullable Object> T callOnce(
            NodeInfo node, CandidateNodes candidates, Duration timeout, BiFunction<NodeInfo, NodeServices, T> call) {
        try {
            return attempt(node, candidates, System.nanoTime() + timeout.toNanos(), call);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ErrorType.OUTCOME_UNKNOWN.exception("stopped waiting for " + node.name());
        }
    }

    @Override
    public void close() {
        threads.shutdown();
    }

    /**
     * Returns a pause that grows with the wait. Hundreds of calls may be waiting for a failover, and must not take the
     * processors from it.
     */
    private static long pauseMillis(Stopwatch waited) {
        return Math.clamp(waited.elapsed().toMillis() / 10, SHORTEST_PAUSE_MILLIS, LONGEST_PAUSE_MILLIS);
    }

    /**
     * Makes one call. A paused or unreachable node gives no error, so the call runs on another thread while this one
     * checks that the node is still a candidate.
     */
    private <T extends @Nullable Object> T attempt(
            NodeInfo node, CandidateNodes candidates, long deadline, BiFunction<NodeInfo, NodeServices, T> call)
            throws InterruptedException {
        if (node.equals(directory.self()) && !candidates.waitsForTheLog()) {
            return call.apply(node, directory.servicesOf(node));
        }
        Stopwatch waited = Stopwatch.createStarted();
        Future<T> running = threads.submit(() -> call.apply(node, directory.servicesOf(node)));
        try {
            do {
                try {
                    return running.get(pauseMillis(waited), TimeUnit.MILLISECONDS);
                } catch (TimeoutException stillRunning) {
                    // The loop's condition checks the deadline and the cluster view again.
                }
            } while (System.nanoTime() - deadline < 0
                    && candidates.nodes().apply(directory.view()).contains(node));
            throw ErrorType.OUTCOME_UNKNOWN.exception("no answer from " + node.name());
        } catch (ExecutionException e) {
            Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
            throw new IllegalStateException(e);
        } finally {
            // An interrupt would close the files that Lucene or RocksDB is using, so a local call runs to its end.
            running.cancel(!node.equals(directory.self()));
        }
    }
}
