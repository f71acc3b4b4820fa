package tidemark.core.cluster;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The milliseconds for which the cluster has run, as far as this node knows. Deadlines, locks, tombstones and idempotency
 * keys go by it, so that no setting of a wall clock can end them early or make them last. It runs with the monotonic
 * clock, and jumps forward to any later reading from a partition or another node. Any thread may call.
 */
public final class ClusterClock {
    private final long startNanos = System.nanoTime();

    /** Finer than the readings, so that nodes which exchange readings cannot round each other upwards. */
    private final AtomicLong microsAtStart = new AtomicLong();

    public long now() {
        return MICROSECONDS.toMillis(microsAtStart.get() + elapsedMicros());
    }

    /** Does nothing if the clock is past that time already. */
    public void advanceTo(long time) {
        long wanted = MILLISECONDS.toMicros(time) - elapsedMicros();
        if (wanted > microsAtStart.get()) {
            microsAtStart.accumulateAndGet(wanted, Math::max);
        }
    }

    private long elapsedMicros() {
        return NANOSECONDS.toMicros(System.nanoTime() - startNanos);
    }
}
