package tidemark.core.memory;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Limits a node's client connections over all protocols, and charges their idle heap to the memory budget. Any thread
 * may call.
 */
public final class ConnectionLimit {
    public static final int BYTES_PER_CONNECTION = 6 * 1024;

    private final Semaphore permits;
    private final AtomicLong usedBytes;

    ConnectionLimit(int maxConnections, AtomicLong usedBytes) {
        this.permits = new Semaphore(maxConnections);
        this.usedBytes = usedBytes;
    }

    /** Admits one more connection if there is room. After a true result, the caller must call {@link #release}. */
    public boolean tryAcquire() {
        boolean acquired = permits.tryAcquire();
        if (acquired) {
            usedBytes.addAndGet(BYTES_PER_CONNECTION);
        }
        return acquired;
    }

    public void release() {
        usedBytes.addAndGet(-BYTES_PER_CONNECTION);
        permits.release();
    }
}
