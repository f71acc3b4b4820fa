package tidemark.indexer;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * How far one partition's index is behind its changelog. It goes by when this node learned of each record, since a
 * record's timestamp comes from another machine's clock. The indexing thread keeps it; any may ask for the delay.
 */
final class IndexingBacklog {
    /** People expect a small load to come back in the order they sent it, and helpers would shuffle it. */
    private static final int RECORDS_KEPT_IN_ORDER = 20_000;

    /** Until then, the processors are better spent on acknowledging a burst. */
    private static final Duration TOLERATED_DELAY = Duration.ofSeconds(1);

    /** Where the changelog was seen to end, and when. */
    private record End(long offset, long seenAtNanos) {}

    private final Deque<End> endsAhead = new ArrayDeque<>();
    private volatile Duration delay = Duration.ZERO;
    private long recordsSinceClear;

    /** How long the changes being indexed have waited, or zero if none wait. */
    Duration delay() {
        return delay;
    }

    void clear() {
        delay = Duration.ZERO;
        recordsSinceClear = 0;
        endsAhead.clear();
    }

    /** So many records have been applied, up to the one before {@code nextOffset}, and {@code lag} more wait behind them. */
    void lastedThrough(int records, long nextOffset, long lag) {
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

    boolean needsHelp(boolean isAwaited) {
        return recordsSinceClear > RECORDS_KEPT_IN_ORDER && (isAwaited || delay.compareTo(TOLERATED_DELAY) > 0);
    }
}
