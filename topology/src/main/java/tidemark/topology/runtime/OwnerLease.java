package tidemark.topology.runtime;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import tidemark.core.concurrent.Environment;
import tidemark.core.error.ErrorType;

/**
 * Proves that a read saw every acknowledged write, although another node may take over the partition at any time. Any
 * thread may call.
 *
 * <p>If an owner finds its own command in the log before any other takeover, then nobody had taken over when it began to
 * append that command. A successor serves only once {@link #DURATION} has passed since its own takeover. So the owner's
 * reads are current for that long after the append began. Every write therefore renews the lease, and a partition that is
 * only read appends a barrier now and then. This relies on the rates of the nodes' monotonic clocks, and not on their
 * values.
 */
final class OwnerLease {
    /** A failover takes this much longer. A partition that is only read appends two barriers in this time. */
    static final Duration DURATION = Duration.ofSeconds(1);

    private static final CompletableFuture<Void> CONFIRMED = CompletableFuture.completedFuture(null);

    private final Environment environment;
    private final Supplier<CompletableFuture<?>> renew;
    private final AtomicLong confirmedNanos;
    private final AtomicReference<CompletableFuture<Void>> renewal = new AtomicReference<>(CONFIRMED);

    /** Creates an expired lease. {@code renew} must call {@link #extend} before its future succeeds. */
    OwnerLease(Environment environment, Supplier<CompletableFuture<?>> renew) {
        this.environment = environment;
        this.renew = renew;
        this.confirmedNanos = new AtomicLong(environment.nanoTime() - CatalogLeases.DURATION.toNanos());
    }

    /** Returns how long to wait for another node's lease. The margin lets two clocks' rates differ by a tenth. */
    static Duration withDriftMargin(Duration lease) {
        return lease.plus(lease.dividedBy(10));
    }

    /** Records that no other node had taken over by this time. */
    void extend(long nanos) {
        confirmedNanos.accumulateAndGet(nanos, (known, given) -> given - known > 0 ? given : known);
    }

    /** Returns the latest time by which no other node had taken over. */
    long confirmedNanos() {
        return confirmedNanos.get();
    }

    /**
     * Completes once it is certain that no other node was serving when this was called. Call it after the read, whose
     * result then stays good however long a renewal takes.
     */
    CompletableFuture<Void> confirm() {
        long now = environment.nanoTime();
        // Renewing early spares later reads the wait.
        if (now - confirmedNanos() > DURATION.toNanos() / 2) {
            CompletableFuture<Void> unused = sharedRenewal();
        }
        return confirmSince(now - DURATION.toNanos());
    }

    /** Completes once it is certain that no other node had taken over by this time. */
    CompletableFuture<Void> confirmSince(long nanos) {
        // The renewal in flight may have begun too early, and then the next one will do.
        return confirmedNanos() - nanos > 0 ? CONFIRMED : sharedRenewal().thenCompose(done -> confirmSince(nanos));
    }

    // The ignored future has nothing to report that the returned one does not.
    @SuppressWarnings("FutureReturnValueIgnored")
    private CompletableFuture<Void> sharedRenewal() {
        CompletableFuture<Void> latest = renewal.get();
        if (!latest.isDone()) {
            return latest;
        }
        CompletableFuture<Void> next = new CompletableFuture<>();
        if (!renewal.compareAndSet(latest, next)) {
            return renewal.get();
        }
        renew.get().whenComplete((done, failure) -> {
            if (failure == null) {
                next.complete(null);
            } else {
                next.completeExceptionally(ErrorType.UNAVAILABLE_SHARDS.exception(
                        "the owner could not confirm that it still owns the partition"));
            }
        });
        return next;
    }
}
