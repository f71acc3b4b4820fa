package tidemark.core.log;

import java.time.Duration;

/** How long the documents changelog keeps every change, and then how long it keeps the last trace of a removal. */
public record History(Duration length) {
    public static final History DEFAULT = new History(Duration.ofDays(7));

    /** A record is stamped a little before it is committed, and by another machine's clock. */
    private static final long MAX_MARGIN_MILLIS = 60_000;

    /** Whether compaction has certainly left alone all that was written since a time. Both are epoch milliseconds. */
    public boolean reaches(long since, long now) {
        long millis = length.toMillis();
        return now - since < millis - Math.min(MAX_MARGIN_MILLIS, millis / 10);
    }
}
