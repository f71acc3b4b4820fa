package org.apache.kafka.common.utils;

import java.util.concurrent.TimeUnit;

/**
 * Gives Kafka's clients and Streams a clock that never jumps: it is set once, and then runs with the monotonic clock.
 *
 * <p>They time heartbeats, commits, back-offs and time-outs by {@link Time#SYSTEM}, which Kafka takes from the wall clock.
 * After a step back of an hour they would send no heartbeat and fetch no metadata for an hour, and a step forward would
 * time out every call. No setting gives a client another clock, so this class hides Kafka's class of the same name. The
 * server's jar must therefore come before Kafka's on the class path.
 */
final class SystemTime implements Time {
    private final long startMillis = System.currentTimeMillis();
    private final long startNanos = System.nanoTime();

    private SystemTime() {}

    /** {@link Time} calls this once. */
    static SystemTime getSystemTime() {
        return new SystemTime();
    }

    @Override
    public long milliseconds() {
        return startMillis + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
    }

    @Override
    public long nanoseconds() {
        return System.nanoTime();
    }

    @Override
    public void sleep(long millis) {
        Utils.sleep(millis);
    }
}
