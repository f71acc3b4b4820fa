package tidemark.topology.topics;

import com.google.common.collect.Comparators;
import java.time.Duration;

/**
 * When Kafka compacts the changelogs.
 *
 * @param history how long every change of a document is left alone
 * @param interval how often segments are closed and compacted. Each compaction rewrites the whole changelog
 */
public record Compaction(Duration history, Duration interval) {
    private static final Duration SHORT_INTERVAL = Duration.ofMinutes(1);
    private static final int INTERVALS_PER_HISTORY = 24;

    public static Compaction usual(Duration history) {
        return new Compaction(
                history, Comparators.max(urgent(history).interval(), history.dividedBy(INTERVALS_PER_HISTORY)));
    }

    /** For brokers that are short of disk space. */
    public static Compaction urgent(Duration history) {
        return new Compaction(history, Comparators.min(history, SHORT_INTERVAL));
    }
}
