package tidemark.core.log;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import tidemark.core.error.ErrorType;
import tidemark.core.json.Units;

/**
 * How long the documents changelog keeps every change.
 *
 * @param start changes before this time, in epoch milliseconds, may have been compacted under a shorter history
 */
public record History(Duration length, long start) {
    public static final History DEFAULT = new History(Duration.ofDays(7));
    public static final History SHORTEST = new History(Duration.ofSeconds(1));

    /** A record is stamped a little before it is committed, and by another machine's clock. */
    private static final long MAX_MARGIN_MILLIS = 60_000;

    public History(Duration length) {
        this(length, 0);
    }

    /** Reads the value of the named flag or setting, in whole seconds. */
    public static History parse(String name, String text) {
        Duration length = Units.duration(name, text).truncatedTo(ChronoUnit.SECONDS);
        if (length.compareTo(SHORTEST.length) < 0) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(name + " must be at least 1s, but is [" + text + "]");
        }
        return new History(length);
    }

    /** Whether compaction has certainly left alone all that was written since a time. Both are epoch milliseconds. */
    public boolean reaches(long since, long now) {
        return since >= start && now - since < certainMillis();
    }

    /** A longer history does not bring back what the shorter one let Kafka compact. */
    public History changedTo(Duration next, long now) {
        return new History(next, next.compareTo(length) > 0 ? Math.max(start, now - certainMillis()) : start);
    }

    private long certainMillis() {
        long millis = length.toMillis();
        return millis - Math.min(MAX_MARGIN_MILLIS, millis / 10);
    }
}
