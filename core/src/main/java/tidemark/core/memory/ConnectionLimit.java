package tidemark.core.memory;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the client connections of all of a node's protocols, and the heap that they hold idle. Any thread may call. */
public final class ConnectionLimit {
    public static final int BYTES_PER_CONNECTION = 6 * 1024;

    private final Semaphore places;
    private final AtomicLong usedBytes;

    ConnectionLimit(int maxConnections, AtomicLong usedBytes) {
        this.places = new Semaphore(maxConnections);
        this.usedBytes = usedBytes;
    }

    /** Says whether there is room for one more. If so, {@link #release} must follow. */
    public boolean tryAcquire() {
        boolean acquired = places.tryAcquire();
        if (acquired) {
            usedBytes.addAndGet(BYTES_PER_CONNECTION);
        }
        return acquired;
    }

    public void release() {
        usedBytes.addAndGet(-BYTES_PER_CONNECTION);
        places.release();
    }
}
