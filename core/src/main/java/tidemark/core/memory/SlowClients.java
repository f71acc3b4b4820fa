package tidemark.core.memory;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * Tracks the clients that hold memory while the node waits for them to send a request or read a response. They are
 * disconnected only when other requests need that memory. Any thread may call.
 */
public final class SlowClients {
    /**
     * Scans are rate-limited, because a disconnected client takes a moment to free its memory and rejections come by
     * the thousand.
     */
    private static final long SCAN_INTERVAL_NANOS = Duration.ofMillis(100).toNanos();

    private record Candidate(Wait client, long bytes, long waitedNanos) {}

    private final long graceNanos;
    private final Set<Wait> waits = ConcurrentHashMap.newKeySet();
    private final AtomicLong nextOverdueScan = new AtomicLong(System.nanoTime());
    private final AtomicLong nextFullScan = new AtomicLong(System.nanoTime());
    private volatile boolean fullScanFoundAny = true;

    SlowClients(Duration grace) {
        graceNanos = grace.toNanos();
    }

    /** One wait for a client, which ends when it is closed. */
    public final class Wait implements AutoCloseable {
        private final long start = System.nanoTime();
        private final LongSupplier bytes;
        private final Runnable disconnect;

        private Wait(LongSupplier bytes, Runnable disconnect) {
            this.bytes = bytes;
            this.disconnect = disconnect;
        }

        @Override
        public void close() {
            waits.remove(this);
        }
    }

    Wait add(LongSupplier bytes, Runnable disconnect) {
        Wait wait = new Wait(bytes, disconnect);
        waits.add(wait);
        return wait;
    }

    /**
     * Disconnects every client that is past the grace period. If some were spared, they would fill the freed memory
     * with more responses.
     */
    void disconnectOverdue() {
        long now = System.nanoTime();
        if (claim(nextOverdueScan, now)) {
            disconnect(candidates(now, graceNanos), Long.MAX_VALUE);
        }
    }

    /**
     * Disconnects clients until this much will be freed or none is left. Returns whether any memory is about to be
     * freed.
     */
    boolean disconnectAny(long wanted) {
        long now = System.nanoTime();
        if (claim(nextFullScan, now)) {
            List<Candidate> candidates = candidates(now, Math.min(graceNanos, SCAN_INTERVAL_NANOS));
            fullScanFoundAny = !candidates.isEmpty();
            disconnect(candidates, wanted);
        }
        return fullScanFoundAny;
    }

    /**
     * Lets one caller scan in each interval. It takes no lock, because callers waiting for one would each hold
     * uncharged memory.
     */
    private static boolean claim(AtomicLong nextScan, long now) {
        long due = nextScan.get();
        return now - due >= 0 && nextScan.compareAndSet(due, now + SCAN_INTERVAL_NANOS);
    }

    /** Returns the waiting clients, sorted by bytes held times time waited, largest first. */
    private List<Candidate> candidates(long now, long leastWaitNanos) {
        List<Candidate> candidates = new ArrayList<>();
        for (Wait wait : waits) {
            long bytes = wait.bytes.getAsLong();
            if (bytes > 0 && now - wait.start >= leastWaitNanos) {
                candidates.add(new Candidate(wait, bytes, now - wait.start));
            }
        }
        candidates.sort(Comparator.comparingDouble(each -> -(double) each.bytes() * each.waitedNanos()));
        return candidates;
    }

    private void disconnect(List<Candidate> candidates, long wanted) {
        long freed = 0;
        for (Candidate candidate : candidates) {
            if (freed < wanted && waits.remove(candidate.client())) {
                // Closing a socket runs the connection's callbacks, which must not run under the current caller's
                // locks.
                Thread.startVirtualThread(candidate.client().disconnect);
                freed += candidate.bytes();
            }
        }
    }
}
