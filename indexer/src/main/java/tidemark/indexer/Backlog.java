package tidemark.indexer;

import java.time.Duration;

/** How far one partition's index is behind its changelog. The indexing thread keeps it; any may ask for the delay. */
final class Backlog {
    /** People expect a small load to come back in the order they sent it, and helpers would shuffle it. */
    private static final int RECORDS_KEPT_IN_ORDER = 20_000;

    /** Until then, the processors are better spent on acknowledging a burst. */
    private static final Duration TOLERATED_DELAY = Duration.ofSeconds(1);

    private volatile Duration delay = Duration.ZERO;
    private long recordsSinceClear;

    /** The age of the changes being indexed, or zero if none wait. */
    Duration delay() {
        return delay;
    }

    void clear() {
        delay = Duration.ZERO;
        recordsSinceClear = 0;
    }

    /** More records wait behind these, of which the last was written at the given time. */
    void lastedThrough(int records, long lastMillis) {
        delay = Duration.ofMillis(System.currentTimeMillis() - lastMillis);
        recordsSinceClear += records;
    }

    boolean needsHelp(boolean isAwaited) {
        return recordsSinceClear > RECORDS_KEPT_IN_ORDER && (isAwaited || delay.compareTo(TOLERATED_DELAY) > 0);
    }
}
