package tidemark.api.heap;

import java.util.concurrent.atomic.AtomicLong;
import tidemark.core.error.ErrorType;

/** The heap that the requests in flight may use together. Any thread may take a share. */
public final class HeapBudget {
    /** A written byte is copied on its way through the command, the broker, the processor and the indexer. */
    public static final int HEAP_PER_REQUEST_BYTE = 8;

    private final long capacity;
    private final long largestShare;
    private final AtomicLong used = new AtomicLong();

    public HeapBudget(long capacity) {
        this.capacity = capacity;
        // So the largest lawful request gets in beside small ones, and leaves them room while it runs.
        this.largestShare = capacity - capacity / 8;
    }

    public Share newShare() {
        return new Share();
    }

    /** What one request holds. One thread at a time uses it, and closing gives it all back. */
    public final class Share implements AutoCloseable {
        private long held;

        public void grow(long bytes) {
            if (!growTo(held + bytes)) {
                throw ErrorType.ES_REJECTED_EXECUTION.exception("rejected execution: the requests in flight hold ["
                        + used.get() + "] of the [" + capacity
                        + "] bytes of heap set aside for them, and this one needs ["
                        + Math.min(bytes, largestShare - held) + "] more; nothing was applied, so send it again later");
            }
        }

        /** Makes it at least this large, and says whether there was room. If not, it stays as it was. */
        public boolean growTo(long bytes) {
            long more = Math.min(bytes, largestShare) - held;
            if (more <= 0) {
                return true;
            }
            if (used.getAndUpdate(now -> now + more > capacity ? now : now + more) + more > capacity) {
                return false;
            }
            held += more;
            return true;
        }

        /** Makes it this size even if that overdraws the budget, for memory that is taken already. */
        public void force(long bytes) {
            long more = Math.min(bytes, largestShare) - held;
            if (more != 0) {
                used.addAndGet(more);
                held += more;
            }
        }

        @Override
        public void close() {
            force(0);
        }
    }
}
