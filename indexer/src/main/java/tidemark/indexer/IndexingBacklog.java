package tidemark.indexer;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Measures how far one partition's index is behind its changelog. The delay counts from when this node learned of a
 * record, because the record's timestamp comes from another machine's clock. The indexing thread updates it, and any
 * thread may read the delay.
 */
final class IndexingBacklog {
    /** A backlog up to this size is indexed on one thread, because users expect a small load to keep its order. */
    private static final int RECORDS_KEPT_IN_ORDER = 20_000;

    /** Up to this delay, the processors are better spent on acknowledging a burst of writes than on indexing it. */
    private static final Duration TOLERATED_DELAY = Duration.ofSeconds(1);

    /** An end offset of the changelog, and when this node first saw it. */
    private record End(long offset, long seenAtNanos) {}

    private final Deque<End> endsAhead = new ArrayDeque<>();
    private volatile Duration delay = Duration.ZERO;
    private long recordsSinceClear;
    private long recordsAhead;
    private long lastAheadNanos = System.nanoTime();

    /** Returns how long the changes now being indexed have waited, or zero if there is no backlog. */
    Duration delay() {
        return delay;
    }

    void clear() {
        delay = Duration.ZERO;
        recordsSinceClear = 0;
        endsAhead.clear();
    }

    /** Notes that {@code records} more were applied, ending before {@code nextOffset}, while {@code lag} still wait. */
    void recordProgress(int records, long nextOffset, long lag) {
        long now = System.nanoTime();
        if (endsAhead.isEmpty() || endsAhead.getLast().offset() < nextOffset + lag) {
            endsAhead.add(new End(nextOffset + lag, now));
        }
        while (endsAhead.getFirst().offset() <= nextOffset) {
            endsAhead.removeFirst();
        }
        delay = Duration.ofNanos(now - endsAhead.getFirst().seenAtNanos());
        recordsSinceClear += records;
    }

    /**
     * Counts changes that are applied ahead of the changelog, and returns whether they continue a load that is too
     * long to keep in order. The caller must hold the partition's lock.
     */
    boolean isLongLoadAfter(int changes) {
        long now = System.nanoTime();
        recordsAhead = changes + (now - lastAheadNanos > TOLERATED_DELAY.toNanos() ? 0 : recordsAhead);
        lastAheadNanos = now;
        return recordsAhead > RECORDS_KEPT_IN_ORDER;
    }

    boolean needsMoreThreads(boolean isAwaited) {
        return recordsSinceClear > RECORDS_KEPT_IN_ORDER && (isAwaited || delay.compareTo(TOLERATED_DELAY) > 0);
    }
}
