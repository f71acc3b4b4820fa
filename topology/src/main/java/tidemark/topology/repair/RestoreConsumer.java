package tidemark.topology.repair;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import tidemark.core.log.ChangelogFormat;
import tidemark.topology.log.LimitedConsumer;
import tidemark.topology.log.LogChecks;

/**
 * The consumer through which Streams reads the changelogs into its stores. Streams calls this restoring; it has nothing
 * to do with backups. It skips records that other programs wrote. When records arrive after a long silence, it checks
 * that compaction has not dropped any that the standby has yet to read, because the standby may have been paused or cut
 * off.
 */
public final class RestoreConsumer extends LimitedConsumer {
    /** This is far less than the time for which the changelogs keep Kafka tombstones. */
    private static final Duration LONG_SILENCE = Duration.ofHours(1);

    private record Position(long nextOffset, long reachedAtMillis) {}

    private final LogChecks checks;
    private final LongSupplier clockMillis;
    private final Map<TopicPartition, Position> positions = new HashMap<>();

    /**
     * Creates the consumer. Pass the wall clock, which unlike the monotonic clock keeps running while the machine
     * sleeps. A jump of that clock only costs one extra check.
     */
    public RestoreConsumer(Map<String, Object> config, LogChecks checks, LongSupplier clockMillis) {
        super(config);
        this.checks = checks;
        this.clockMillis = clockMillis;
    }

    @Override
    public void seek(TopicPartition partition, long offset) {
        super.seek(partition, offset);
        // A standby that becomes the owner seeks to the offset it already had, which must not reset the time of
        // silence.
        positions.merge(
                partition,
                new Position(offset, clockMillis.getAsLong()),
                (known, sought) -> known.nextOffset() == offset ? known : sought);
    }

    @Override
    public void seekToBeginning(Collection<TopicPartition> partitions) {
        super.seekToBeginning(partitions);
        positions.keySet().removeAll(partitions);
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
        ConsumerRecords<byte[], byte[]> polled = super.poll(timeout);
        Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> ours = new HashMap<>();
        Map<TopicPartition, Long> overtaken = new HashMap<>();
        long now = clockMillis.getAsLong();
        for (TopicPartition partition : polled.partitions()) {
            Position before = positions.get(partition);
            if (before != null
                    && Math.abs(now - before.reachedAtMillis()) > LONG_SILENCE.toMillis()
                    && !checks.isUncompactedFrom(partition, before.nextOffset())) {
                overtaken.put(partition, before.nextOffset());
            }
            ours.put(
                    partition,
                    polled.records(partition).stream()
                            .filter(record -> record.value() == null || !ChangelogFormat.isStrayValue(record.value()))
                            .toList());
        }
        if (!overtaken.isEmpty()) {
            // Rewind, so that the next poll returns the records of the other partitions again.
            polled.partitions()
                    .forEach(partition -> super.seek(
                            partition, polled.records(partition).getFirst().offset()));
            // This exception makes Streams delete the task's stores and rebuild them from the start of their
            // changelogs.
            throw new OffsetOutOfRangeException(overtaken);
        }
        polled.partitions()
                .forEach(partition -> positions.put(
                        partition,
                        new Position(polled.records(partition).getLast().offset() + 1, now)));
        return new ConsumerRecords<>(ours, polled.nextOffsets());
    }
}
