package tidemark.server.broker;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.utils.Time;

/**
 * The embedded broker's clock. It is the system clock, except that its elapsed time can be advanced. Any thread may
 * call.
 */
final class BrokerClock implements Time {
    private final AtomicLong skippedNanos = new AtomicLong();

    void skip(Duration time) {
        skippedNanos.addAndGet(time.toNanos());
    }

    @Override
    public long milliseconds() {
        // The broker puts timestamps on records, so unlike Kafka's clients it must follow the wall clock.
        return System.currentTimeMillis();
    }

    @Override
    public long nanoseconds() {
        return SYSTEM.nanoseconds() + skippedNanos.get();
    }

    @Override
    public void sleep(long millis) {
        SYSTEM.sleep(millis);
    }
}
