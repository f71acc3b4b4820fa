package tidemark.topology.log;

import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import tidemark.topology.log.CommandsTopic.Acknowledged;

/**
 * The consumer through which a stream thread reads commands. A poll returns the owner's own commands as soon as the log
 * has acknowledged them, as if it had fetched them, which saves a round trip to the broker.
 *
 * <p>It does so only for commands that landed exactly at its position. All other records, such as those to replay or
 * another node's commands, are fetched in the ordinary way. So Streams sees every record once and in order.
 */
public final class CommandConsumer extends LimitedConsumer {
    /** An ordinary poll runs at least this often, to take part in rebalances and to find what other nodes have appended. */
    private static final Duration FETCH_INTERVAL = Duration.ofMillis(50);

    /** The wait for a fetch is short, because the commands of other partitions wait meanwhile. */
    private static final Duration FETCH_WAIT = Duration.ofMillis(2);

    private final CommandsTopic log;

    /** The partitions with records that must be fetched, each with the offset after the last of those. */
    private final Map<TopicPartition, Long> behind = new HashMap<>();

    private long lastFetchNanos = System.nanoTime();

    public CommandConsumer(Map<String, Object> config, CommandsTopic log) {
        super(config);
        this.log = log;
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
        Set<TopicPartition> open = unpaused();
        if (open.isEmpty()) {
            return super.poll(timeout);
        }
        behind.entrySet()
                .removeIf(end -> !open.contains(end.getKey()) || knownPosition(end.getKey()) >= end.getValue());
        if (!behind.isEmpty() || System.nanoTime() - lastFetchNanos >= FETCH_INTERVAL.toNanos()) {
            ConsumerRecords<byte[], byte[]> fetched = super.poll(behind.isEmpty() ? Duration.ZERO : FETCH_WAIT);
            lastFetchNanos = System.nanoTime();
            // The poll may have changed the assignment.
            return fetched.isEmpty() ? acknowledged(Sets.difference(unpaused(), behind.keySet())) : fetched;
        }
        log.await(open, timeout);
        return acknowledged(open);
    }

    private Set<TopicPartition> unpaused() {
        Set<TopicPartition> partitions = new HashSet<>(assignment());
        partitions.removeAll(paused());
        return partitions;
    }

    private ConsumerRecords<byte[], byte[]> acknowledged(Set<TopicPartition> partitions) {
        Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> records = new HashMap<>();
        Map<TopicPartition, OffsetAndMetadata> positions = new HashMap<>();
        log.takeAcknowledged(partitions).forEach((partition, durable) -> {
            List<ConsumerRecord<byte[], byte[]>> next = nextInOrder(partition, durable);
            if (!next.isEmpty()) {
                records.put(partition, next);
                positions.put(partition, new OffsetAndMetadata(next.getLast().offset() + 1));
            }
        });
        // The seeks come last, so that a failure above skips no record.
        positions.forEach(this::seek);
        return new ConsumerRecords<>(records, positions);
    }

    /** Returns those of the records that this consumer would fetch next. It may have fetched the first ones already. */
    private List<ConsumerRecord<byte[], byte[]>> nextInOrder(TopicPartition partition, List<Acknowledged> durable) {
        long position = knownPosition(partition);
        long now = System.currentTimeMillis();
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>(durable.size());
        for (Acknowledged record : durable) {
            if (record.offset() > position + records.size()) {
                behind.put(partition, record.offset() + 1);
            } else if (record.offset() >= position) {
                records.add(new ConsumerRecord<>(
                        partition.topic(),
                        partition.partition(),
                        record.offset(),
                        now,
                        TimestampType.CREATE_TIME,
                        ConsumerRecord.NULL_SIZE,
                        record.value().length,
                        null,
                        record.value(),
                        new RecordHeaders(),
                        Optional.empty()));
            }
        }
        return records;
    }

    /** Returns -1 while a new leader has yet to confirm a position that was reached by fetching. */
    private long knownPosition(TopicPartition partition) {
        try {
            return position(partition, Duration.ZERO);
        } catch (TimeoutException noLeaderYet) {
            return -1;
        }
    }
}
