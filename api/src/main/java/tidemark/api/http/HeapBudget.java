package tidemark.api.http;

import java.util.concurrent.atomic.AtomicLong;
import tidemark.core.error.ErrorType;

/** The heap that the requests in flight may use together. Any thread may take a share. */
final class HeapBudget {
    private final long capacity;
    private final long largestShare;
    private final AtomicLong used = new AtomicLong();

    HeapBudget(long capacity) {
        this.capacity = capacity;
        // So the largest lawful request gets in beside small ones, and leaves them room while it runs.
        this.largestShare = capacity - capacity / 8;
    }

    Share newShare() {
        return new Share();
    }

    /** What one request holds. One thread at a time uses it, and closing gives it all back. */
    final class Share implements AutoCloseable {
        private long held;

        void grow(long bytes) {
            long more = Math.min(bytes, largestShare - held);
            long before = used.getAndUpdate(now -> now + more > capacity ? now : now + more);
            if (before + more > capacity) {
                throw ErrorType.ES_REJECTED_EXECUTION.exception("rejected execution: the requests in flight hold ["
                        + before + "] of the [" + capacity + "] bytes of heap set aside for them, and this one needs ["
                        + more + "] more; nothing was applied, so send it again later");
            }
            held += more;
        }

        @Override
        public void close() {
            if (held > 0) {
                used.addAndGet(-held);
                held = 0;
            }
        }
    }
}
