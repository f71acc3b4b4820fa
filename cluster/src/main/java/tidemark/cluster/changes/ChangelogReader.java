package tidemark.cluster.changes;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import tidemark.core.log.ChangelogFormat;
import tidemark.core.log.ChangelogKey;

/** Reads committed records from any place in the changelog, for one thread at a time. It joins no consumer group. */
final class ChangelogReader implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Duration POLL = Duration.ofMillis(100);

    /** This is short because the consumer fetches ahead, and its next user has to wait for that fetch to return. */
    private static final Duration FETCH_WAIT = Duration.ofMillis(5);

    private final String topic;
    private final Consumer<byte[], byte[]> consumer;

    ChangelogReader(Changelog changelog) {
        topic = changelog.topic();
        consumer = changelog.newConsumer(FETCH_WAIT);
    }

    /** Returns a cursor for each partition that lies before everything written since the given time. */
    List<ChangelogCursor> startsOf(List<Integer> partitions, Instant time) {
        long now = System.currentTimeMillis();
        Map<TopicPartition, OffsetAndTimestamp> found = consumer.offsetsForTimes(
                Maps.toMap(Lists.transform(partitions, this::name), partition -> time.toEpochMilli()), TIMEOUT);
        return partitions.stream()
                .map(partition -> {
                    OffsetAndTimestamp first = found.get(name(partition));
                    return ChangelogCursor.startingAt(partition, first == null ? 0 : first.offset(), now);
                })
                .toList();
    }

    /** Returns a cursor at the end of a partition, once the partition holds the command at the given log position. */
    ChangelogCursor endOf(int partition, long position) {
        long now = System.currentTimeMillis();
        long end = Objects.requireNonNull(ends(List.of(partition)).get(partition));
        PollDeadline deadline = PollDeadline.after(TIMEOUT);
        ChangelogCursor cursor = ChangelogCursor.startingAt(partition, end, now);
        // Only a command's marker record holds its position. Aborted records may follow the last marker, so the search
        // goes back in growing steps.
        for (long back = 2; cursor.position() < 0 && !deadline.hasPassed(); back *= 8) {
            long from = Math.max(0, end - back);
            Goal goal = new Goal(end, from == 0 ? position : -1);
            cursor = read(ChangelogCursor.startingAt(partition, from, now), goal, (record, key) -> true, deadline);
        }
        Goal goal = new Goal(end, position);
        cursor = read(cursor, goal, (record, key) -> true, deadline);
        if (!goal.isMetBy(cursor)) {
            throw new TimeoutException("the end of " + name(partition) + " could not be read");
        }
        return cursor;
    }

    /** Returns the offset after the last committed record, by partition. */
    Map<Integer, Long> ends(List<Integer> partitions) {
        return consumer.endOffsets(Lists.transform(partitions, this::name), TIMEOUT).entrySet().stream()
                .collect(Collectors.toMap(end -> end.getKey().partition(), Map.Entry::getValue));
    }

    /** How far to read. A reader must reach both this offset and the end of the command at this position. */
    record Goal(long offset, long position) {
        boolean isMetBy(ChangelogCursor cursor) {
            return cursor.offset() >= offset && cursor.position() >= position;
        }
    }

    /**
     * Offers records to the taker until the goal, the deadline or the first record that it declines. Returns the cursor
     * that was reached.
     */
    ChangelogCursor read(
            ChangelogCursor from,
            Goal goal,
            BiPredicate<ConsumerRecord<byte[], byte[]>, ChangelogKey> taker,
            PollDeadline deadline) {
        TopicPartition partition = name(from.partition());
        consumer.assign(List.of(partition));
        consumer.seek(partition, from.offset());
        ChangelogCursor cursor = from;
        while (!goal.isMetBy(cursor) && !deadline.hasPassed()) {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                ChangelogKey key =
                        ChangelogFormat.keyOf(record.key(), record.value()).orElse(null);
                if (key == null) {
                    continue;
                }
                if (!taker.test(record, key)) {
                    return cursor;
                }
                cursor = cursor.past(record, key);
            }
            cursor = cursor.at(consumer.position(partition, TIMEOUT));
        }
        return cursor;
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    private TopicPartition name(int partition) {
        return new TopicPartition(topic, partition);
    }
}
