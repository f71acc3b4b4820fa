package tidemark.cluster.changes;

import java.time.Duration;

/** A deadline on the monotonic clock. */
record PollDeadline(long nanoTime) {

    static PollDeadline after(Duration time) {
        return new PollDeadline(System.nanoTime() + time.toNanos());
    }

    Duration left() {
        return Duration.ofNanos(nanoTime - System.nanoTime());
    }

    boolean hasPassed() {
        return !left().isPositive();
    }
}
