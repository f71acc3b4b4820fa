package tidemark.server.simulation;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Runs events in the order of their simulated times. It is the only source of time and chance in a simulation. */
final class EventLoop {
    private record Event(long time, long number, Runnable task) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return time != other.time ? Long.compare(time, other.time) : Long.compare(number, other.number);
        }
    }

    final SplittableRandom random;
    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private final Consumer<String> trace;
    private long now;
    private long scheduled;
    private Throwable failure;

    EventLoop(long seed, Consumer<String> trace) {
        this.random = new SplittableRandom(seed);
        this.trace = trace;
    }

    /** The true time in nanoseconds, which no node can read. */
    long now() {
        return now;
    }

    long eventCount() {
        return scheduled;
    }

    void after(long nanos, Runnable task) {
        events.add(new Event(now + Math.max(0, nanos), scheduled++, task));
    }

    void after(Duration delay, Runnable task) {
        after(delay.toNanos(), task);
    }

    /** Runs events until the condition holds or the time has passed, and throws what any simulated thread has thrown. */
    @CanIgnoreReturnValue
    boolean runUntil(BooleanSupplier condition, Duration limit) {
        long end = now + limit.toNanos();
        while (!condition.getAsBoolean()) {
            if (events.isEmpty() || events.peek().time() > end) {
                now = end;
                return false;
            }
            Event next = events.remove();
            now = next.time();
            next.task().run();
            if (failure != null) {
                throw new AssertionError("a thread failed at " + seconds(now), failure);
            }
        }
        return true;
    }

    void runFor(Duration time) {
        runUntil(() -> false, time);
    }

    void fail(Throwable thrown) {
        failure = thrown;
    }

    void trace(String what) {
        trace.accept(seconds(now) + " " + what);
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    /** Returns a random time in nanoseconds. */
    long between(double leastMillis, double mostMillis) {
        return (long) (random.nextDouble(leastMillis, mostMillis) * 1e6);
    }

    <T> T pick(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }

    static String seconds(long nanos) {
        return BigDecimal.valueOf(nanos / 1_000, 6) + " s";
    }
}
