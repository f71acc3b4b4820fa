package tidemark.topology.rocksdb;

import java.time.Duration;

/** Tells whether any store of a node is taking a load, so that compactions which only free space can wait. Any thread may call. */
public final class LoadDetector {
    static final Duration CALM = Duration.ofSeconds(10);

    /** A compaction waits no longer than this, or a node that is always busy would never free the space. */
    static final Duration MAX_WAIT = Duration.ofMinutes(10);

    /** A commit of more writes or more bytes than these is part of a load. Kafka Streams commits twice a second. */
    static final long LOAD_WRITES = 1_000;

    static final long LOAD_BYTES = 128 << 10;

    private volatile long lastLoadNanos;

    LoadDetector(long nowNanos) {
        lastLoadNanos = nowNanos - CALM.toNanos();
    }

    void noteCommit(long writes, long bytes, long nowNanos) {
        if (writes > LOAD_WRITES || bytes > LOAD_BYTES) {
            lastLoadNanos = nowNanos;
        }
    }

    boolean isCalm(long nowNanos) {
        return nowNanos - lastLoadNanos >= CALM.toNanos();
    }

    boolean allowsCompaction(long wantedSinceNanos, long nowNanos) {
        return isCalm(nowNanos) || nowNanos - wantedSinceNanos >= MAX_WAIT.toNanos();
    }
}
