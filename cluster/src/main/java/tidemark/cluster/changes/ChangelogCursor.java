package tidemark.cluster.changes;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import tidemark.core.log.ChangelogFormat;
import tidemark.core.log.ChangelogKey;

/**
 * A reader's place in one partition of the changelog.
 *
 * @param offset the offset of the first record that it has not read
 * @param position the log position of the last command that it has read completely, or -1
 * @param since the time from which the reader must get every change; before it, the latest state is enough
 */
record ChangelogCursor(int partition, long offset, long position, long since) {

    static ChangelogCursor startingAt(int partition, long offset, long now) {
        return new ChangelogCursor(partition, offset, -1, now);
    }

    ChangelogCursor past(ConsumerRecord<byte[], byte[]> record, ChangelogKey key) {
        long reached = key instanceof ChangelogKey.Marker && record.value() != null
                ? ChangelogFormat.decodeProgress(record.value()).position()
                : position;
        return new ChangelogCursor(partition, record.offset() + 1, reached, Math.max(since, record.timestamp()));
    }

    /** Skips to a later offset, past what consumers are not given: aborted records and Kafka's transaction markers. */
    ChangelogCursor at(long later) {
        return new ChangelogCursor(partition, later, position, since);
    }

    /** Returns the cursor of a reader that had read everything there was at this time. */
    ChangelogCursor asOf(long time) {
        return new ChangelogCursor(partition, offset, position, Math.max(since, time));
    }

    ChangelogCursor orFurther(ChangelogCursor other) {
        return other.offset > offset
                ? new ChangelogCursor(
                        partition, other.offset, Math.max(position, other.position), Math.max(since, other.since))
                : this;
    }
}
