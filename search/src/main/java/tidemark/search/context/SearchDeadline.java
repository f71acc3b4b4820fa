package tidemark.search.context;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import tidemark.core.error.ErrorType;

/**
 * When a search has to stop with an error: once its time limit has passed, or its client has gone. Neither is ever
 * undone. The thread that coordinates the search may change it, and any thread may ask.
 */
public final class SearchDeadline {
    /** Keeps sums of nanoseconds from overflowing. */
    private static final Duration LONGEST_TIMEOUT = Duration.ofDays(365);

    private final Duration defaultLimit;
    private final BooleanSupplier clientGone;
    private volatile long startNanos;
    private volatile long limitNanos;

    /** The deadline as another node receives it, since their clocks do not compare. */
    public record Snapshot(Duration elapsed, Duration limit) {
        public SearchDeadline resume(BooleanSupplier clientGone) {
            SearchDeadline deadline = new SearchDeadline(limit, clientGone);
            deadline.startNanos = System.nanoTime() - elapsed.toNanos();
            return deadline;
        }
    }

    /** The time counts from now. */
    public SearchDeadline(Duration limit, BooleanSupplier clientGone) {
        this.defaultLimit = limit;
        this.clientGone = clientGone;
        this.startNanos = System.nanoTime();
        this.limitNanos = limit.toNanos();
    }

    public Snapshot snapshot() {
        return new Snapshot(Duration.ofNanos(elapsedNanos()), Duration.ofNanos(limitNanos));
    }

    /** A request's own timeout only ends the query phase, so the limit counts from its end. */
    public void allowFor(Optional<Duration> timeout) {
        limitNanos = defaultLimit
                .plus(Comparators.min(timeout.orElse(Duration.ZERO), LONGEST_TIMEOUT))
                .toNanos();
    }

    /** Does not count the time that this takes: a wait for shards has a limit of its own. */
    public <T> T excluding(Supplier<T> wait) {
        long elapsed = elapsedNanos();
        try {
            return wait.get();
        } finally {
            startNanos = System.nanoTime() - elapsed;
        }
    }

    /** Whether the search must fail, or has used up the given timeout. */
    public boolean isOver(Optional<Duration> timeout) {
        long elapsed = elapsedNanos();
        return elapsed >= limitNanos
                || (timeout.isPresent() && Duration.ofNanos(elapsed).compareTo(timeout.get()) >= 0)
                || clientGone.getAsBoolean();
    }

    public void check() {
        checkClient();
        if (elapsedNanos() >= limitNanos) {
            throw ErrorType.SEARCH_TIMEOUT.exception("the search was stopped at its deadline of "
                    + Duration.ofNanos(limitNanos).toMillis()
                    + " ms; make it cheaper, or give it longer with [timeout]");
        }
    }

    public void checkClient() {
        if (clientGone.getAsBoolean()) {
            throw ErrorType.TASK_CANCELLED.exception(
                    "the search was cancelled, because its client closed the connection");
        }
    }

    private long elapsedNanos() {
        return System.nanoTime() - startNanos;
    }
}
