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
 * The clients whose memory only they can free, by sending the rest of a request or by reading a reply. They keep it for as
 * long as nobody else needs it. Any thread may call.
 */
public final class SlowClients {
    /** Disconnected clients take a moment to give their memory back, and refusals can come by the thousand. */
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

    /** Disconnects every client that has had its time. Any that were spared would take the freed memory for more replies. */
    void disconnectOverdue() {
        long now = System.nanoTime();
        if (claim(nextOverdueScan, now)) {
            disconnect(candidates(now, graceNanos), Long.MAX_VALUE);
        }
    }

    /** Frees this much, or all that it can, and says whether any memory is on its way back. */
    boolean disconnectAny(long wanted) {
        long now = System.nanoTime();
        if (claim(nextFullScan, now)) {
            List<Candidate> candidates = candidates(now, Math.min(graceNanos, SCAN_INTERVAL_NANOS));
            fullScanFoundAny = !candidates.isEmpty();
            disconnect(candidates, wanted);
        }
        return fullScanFoundAny;
    }

    /** It takes no lock, since callers that queued for one would each hold memory that has not been charged. */
    private static boolean claim(AtomicLong nextScan, long now) {
        long due = nextScan.get();
        return now - due >= 0 && nextScan.compareAndSet(due, now + SCAN_INTERVAL_NANOS);
    }

    /** Those who have held the most for the longest come first. */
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
                // Closing a socket runs its owner's code, which must not run under the refused caller's locks.
                Thread.startVirtualThread(candidate.client().disconnect);
                freed += candidate.bytes();
            }
        }
    }
}
