package tidemark.topology.topics;

import com.google.common.collect.Comparators;
import java.time.Duration;

/**
 * The schedule on which Kafka compacts the changelogs.
 *
 * @param history how long every change of a document is kept before it may be compacted away
 * @param interval how often segments are rolled and compacted. Each compaction rewrites the whole changelog
 */
public record Compaction(Duration history, Duration interval) {
    private static final Duration SHORT_INTERVAL = Duration.ofMinutes(1);
    private static final int INTERVALS_PER_HISTORY = 24;

    public static Compaction usual(Duration history) {
        return new Compaction(
                history, Comparators.max(urgent(history).interval(), history.dividedBy(INTERVALS_PER_HISTORY)));
    }

    /** Returns a schedule that compacts often, for brokers that are short of disk space. */
    public static Compaction urgent(Duration history) {
        return new Compaction(history, Comparators.min(history, SHORT_INTERVAL));
    }
}
