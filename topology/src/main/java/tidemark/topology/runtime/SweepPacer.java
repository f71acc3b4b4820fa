package tidemark.topology.runtime;

import java.time.Duration;
import tidemark.core.cluster.WriteCounts;

/**
 * Decides which ticks of a partition sweep deleted indices. A sweep holds up the stream thread and takes much of a core,
 * so it runs seldom while the node is busy with requests to any partition. One thread at a time may call.
 */
final class SweepPacer {
    static final Duration BUSY_INTERVAL = Duration.ofSeconds(5);

    /** After this long, sweeps stop yielding. Otherwise steady writes could add documents faster than they are swept. */
    static final Duration MAX_YIELD = Duration.ofHours(1);

    /** On an idle node, a tick's sweep is followed by more for this long, which leaves time for an occasional search. */
    static final Duration IDLE_RUN = Duration.ofMillis(125);

    /** A node is busy if it takes any write, or at least this many reads, between two ticks. */
    static final int BUSY_READS = 8;

    /** The requests that the node's partitions have served so far. */
    record Served(WriteCounts writes, long reads) {}

    private boolean wasIdle;
    private Served atLastTick = new Served(WriteCounts.NONE, 0);
    private long lastSweepNanos;
    private long backlogSinceNanos;

    SweepPacer(long nowNanos) {
        lastSweepNanos = nowNanos;
        backlogSinceNanos = nowNanos;
    }

    /** Returns whether this tick should sweep, given whether there is anything to sweep and the node's requests so far. */
    boolean takeTurn(boolean hasBacklog, Served served, long nowNanos) {
        wasIdle = isIdle(served);
        boolean yields = !wasIdle
                && nowNanos - lastSweepNanos < BUSY_INTERVAL.toNanos()
                && nowNanos - backlogSinceNanos < MAX_YIELD.toNanos();
        atLastTick = served;
        if (!hasBacklog) {
            backlogSinceNanos = nowNanos;
            return false;
        }
        if (!yields) {
            lastSweepNanos = nowNanos;
        }
        return !yields;
    }

    /** Returns whether the sweep that has just ended should be followed by another at once. */
    boolean mayGoOn(Served served, long nowNanos) {
        return wasIdle && isIdle(served) && nowNanos - lastSweepNanos < IDLE_RUN.toNanos();
    }

    private boolean isIdle(Served served) {
        return served.writes().equals(atLastTick.writes()) && served.reads() - atLastTick.reads() < BUSY_READS;
    }
}
