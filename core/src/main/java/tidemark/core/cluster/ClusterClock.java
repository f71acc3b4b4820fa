package tidemark.core.cluster;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * A cluster-wide clock that counts the milliseconds for which the cluster has run. Deadlines, locks, tombstones and
 * idempotency keys use it, so that changing a wall clock cannot shorten or extend them. It advances with the monotonic
 * clock, and jumps forward to any later reading from a partition or another node. Any thread may call.
 */
public final class ClusterClock {
    private final LongSupplier nanoTime;
    private final long startNanos;

    /**
     * The offset is kept in microseconds, so that rounding cannot push the clock ahead when nodes exchange readings.
     */
    private final AtomicLong microsAtStart = new AtomicLong();

    public ClusterClock(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
        this.startNanos = nanoTime.getAsLong();
    }

    public long now() {
        return MICROSECONDS.toMillis(microsAtStart.get() + elapsedMicros());
    }

    /** Moves the clock forward to this time, unless it is already past it. */
    public void advanceTo(long time) {
        long wanted = MILLISECONDS.toMicros(time) - elapsedMicros();
        if (wanted > microsAtStart.get()) {
            microsAtStart.accumulateAndGet(wanted, Math::max);
        }
    }

    private long elapsedMicros() {
        return NANOSECONDS.toMicros(nanoTime.getAsLong() - startNanos);
    }
}
