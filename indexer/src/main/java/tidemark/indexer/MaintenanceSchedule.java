package tidemark.indexer;

import com.google.common.collect.Comparators;
import java.time.Duration;
import tidemark.core.catalog.IndexSettings;

/**
 * Decides when one shard is refreshed, committed and merged, from the times of its changes and searches. All times are
 * readings of {@link System#nanoTime}. Any thread may note searches and ask about them. All else needs the partition's
 * {@link CommandBoundaryLock}.
 */
final class MaintenanceSchedule {
    private static final Duration MERGE_CHECK_INTERVAL = Duration.ofSeconds(2);
    private static final Duration RECENT_SEARCH = Duration.ofMillis(500);
    private static final Duration IDLE_TIME = Duration.ofSeconds(30);

    /** A load that has brought no change for this long has ended. */
    private static final Duration LOAD_PAUSE = Duration.ofMillis(500);

    /** Statistics show only what is refreshed, so even a load that nobody searches gets a refresh this often. */
    private static final Duration MAX_REFRESH_DELAY = Duration.ofSeconds(10);

    /** Whatever an index's settings say, a commit must come: it deletes old files, and lets commands be trimmed. */
    private static final Duration MAX_COMMIT_DELAY = Duration.ofHours(1);

    private volatile long lastWaitingSearchNanos;
    private volatile long lastSearchNanos;
    private volatile boolean isRefreshPutOff;
    private boolean hasUnseenChanges;
    private long lastRefreshNanos;
    private long lastMergeCheckNanos;
    private long lastChangeNanos;
    private long firstUnseenNanos;
    private long firstUncommittedNanos;
    private long uncommittedOperations;
    private long uncommittedBytes;

    MaintenanceSchedule(long nowNanos) {
        lastRefreshNanos = nowNanos;
        lastMergeCheckNanos = nowNanos;
        lastWaitingSearchNanos = nowNanos - RECENT_SEARCH.toNanos();
        lastSearchNanos = nowNanos - IDLE_TIME.toNanos();
    }

    void noteChange(int bytes, long nowNanos) {
        lastChangeNanos = nowNanos;
        if (uncommittedOperations++ == 0) {
            firstUncommittedNanos = nowNanos;
        }
        if (!hasUnseenChanges) {
            firstUnseenNanos = nowNanos;
        }
        hasUnseenChanges = true;
        uncommittedBytes += bytes;
    }

    void noteRefresh(long startNanos) {
        hasUnseenChanges = false;
        isRefreshPutOff = false;
        lastRefreshNanos = startNanos;
    }

    void noteCommit() {
        uncommittedOperations = 0;
        uncommittedBytes = 0;
    }

    /** Notes a search, and returns whether it must make up for a periodic refresh that was put off. */
    boolean noteSearch(long nowNanos) {
        lastSearchNanos = nowNanos;
        return isRefreshPutOff;
    }

    void noteWaitingSearch(long nowNanos) {
        lastWaitingSearchNanos = nowNanos;
    }

    boolean isAwaitedBySearches(long nowNanos) {
        return !hasPassed(RECENT_SEARCH, nowNanos - lastWaitingSearchNanos);
    }

    boolean hasUnseenChanges() {
        return hasUnseenChanges;
    }

    long uncommittedOperations() {
        return uncommittedOperations;
    }

    long uncommittedBytes() {
        return uncommittedBytes;
    }

    /**
     * Returns whether to refresh now. A reader keeps the files of deleted documents on disk, so even a shard without
     * periodic refreshes gets some.
     */
    boolean takeRefreshTurn(IndexSettings settings, boolean hasLargeBuffer, Duration erasureInterval, long nowNanos) {
        if (!hasUnseenChanges) {
            return false;
        }
        boolean isDue = hasPassed(settings.refreshInterval(), nowNanos - lastRefreshNanos);
        boolean putsOff = isDue && hasLargeBuffer && settings.hasConsistentSearches() && isInUnsearchedLoad(nowNanos);
        isRefreshPutOff = putsOff;
        return (isDue && !putsOff) || hasPassed(erasureInterval, nowNanos - firstUnseenNanos);
    }

    /** Returns whether to look for merges now. */
    boolean takeMergeTurn(long nowNanos) {
        boolean isDue = hasPassed(MERGE_CHECK_INTERVAL, nowNanos - lastMergeCheckNanos);
        if (isDue) {
            lastMergeCheckNanos = nowNanos;
        }
        return isDue;
    }

    boolean isDueForCommit(IndexSettings settings, Duration erasureInterval, long nowNanos) {
        long threshold = settings.flushThresholdBytes();
        long waited = nowNanos - firstUncommittedNanos;
        return uncommittedOperations > 0
                && ((threshold >= 0 && uncommittedBytes >= threshold)
                        || hasPassed(settings.flushThresholdPeriod(), waited)
                        || hasPassed(Comparators.min(erasureInterval, MAX_COMMIT_DELAY), waited));
    }

    /** Returns whether every change is refreshed and committed. */
    boolean isSettled() {
        return uncommittedOperations == 0 && !hasUnseenChanges;
    }

    boolean isIdle(long nowNanos) {
        return isSettled() && hasPassed(IDLE_TIME, nowNanos - lastRefreshNanos);
    }

    /** A refresh in such a load would only cut it into small segments, which must then be merged. */
    private boolean isInUnsearchedLoad(long nowNanos) {
        return hasPassed(IDLE_TIME, nowNanos - lastSearchNanos)
                && !hasPassed(LOAD_PAUSE, nowNanos - lastChangeNanos)
                && !hasPassed(MAX_REFRESH_DELAY, nowNanos - lastRefreshNanos);
    }

    /** Returns whether the period has elapsed. A negative period means "never". */
    private static boolean hasPassed(Duration period, long elapsedNanos) {
        return !period.isNegative() && elapsedNanos >= period.toNanos();
    }
}
