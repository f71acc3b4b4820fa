package tidemark.search.context;

import java.util.concurrent.atomic.AtomicLong;
import tidemark.core.error.ErrorType;

/** The share of the heap that all running searches of a node may hold together. Any thread may call. */
public final class MemoryBudget {
    /** Accounts draw this much at a time, so that a charge for each bucket or hit seldom touches shared state. */
    private static final long STEP = 64 * 1024;

    private final long limit;
    private final AtomicLong drawn = new AtomicLong();

    public MemoryBudget(long limitInBytes) {
        this.limit = limitInBytes;
    }

    /** Starts counting for one piece of work, which a refusal calls {@code label}. */
    public Account open(String label) {
        return new Account(label);
    }

    public long usedBytes() {
        return drawn.get();
    }

    /** What one piece of work holds. One thread uses it at a time; closing it gives everything back, and it may be used again. */
    public final class Account implements AutoCloseable {
        private final String label;
        private long held;
        private long charged;

        private Account(String label) {
            this.label = label;
        }

        /** Call before allocating. Throws {@code circuit_breaking_exception}, and charges nothing, past the limit. */
        public void charge(long bytes) {
            if (bytes > held - charged) {
                draw(Math.max(bytes - (held - charged), Math.min(STEP, limit / 64)));
            }
            charged += bytes;
        }

        /** Takes back an earlier charge, which later charges of this account can then reuse. */
        public void release(long bytes) {
            charged -= bytes;
        }

        public long chargedBytes() {
            return charged;
        }

        @Override
        public void close() {
            drawn.addAndGet(-held);
            held = 0;
            charged = 0;
        }

        private void draw(long bytes) {
            long before = drawn.getAndUpdate(used -> bytes > limit - used ? used : used + bytes);
            if (bytes > limit - before) {
                throw ErrorType.CIRCUIT_BREAKING
                        .failure("[request] Data too large, data for [" + label + "] needs [" + bytes
                                + "] more bytes while searches hold [" + before + "] of the limit of [" + limit + "]")
                        .with("bytes_wanted", bytes)
                        .with("bytes_limit", limit)
                        .with("durability", "TRANSIENT")
                        .exception();
            }
            held += bytes;
        }
    }
}
