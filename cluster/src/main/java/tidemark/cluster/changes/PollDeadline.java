package tidemark.cluster.changes;

import java.time.Duration;

/** A moment by which to be done, on the clock that never jumps. */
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
