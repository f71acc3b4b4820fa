package tidemark.cluster.changes;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import tidemark.core.log.ChangelogFormat;
import tidemark.core.log.ChangelogKey;

/**
 * A reader's place in one partition of the changelog.
 *
 * @param offset the first record that it has not read
 * @param position the last command whose end it has passed, or -1
 * @param since the time from which it is owed every change. Of older ones it is owed only the latest state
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

    /** Passes what Kafka does not hand to readers: aborted records, and its own markers. */
    ChangelogCursor at(long later) {
        return new ChangelogCursor(partition, later, position, since);
    }

    /** For a reader that has read all that there was at this time. */
    ChangelogCursor asOf(long time) {
        return new ChangelogCursor(partition, offset, position, Math.max(since, time));
    }

    ChangelogCursor orFurther(ChangelogCursor other) {
        return other.offset > offset
                ? new ChangelogCursor(partition, other.offset, Math.max(position, other.position), Math.max(since, other.since))
                : this;
    }
}
