package tidemark.topology.log;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * The consumer of commands that a stream thread uses when the broker is in this process. A poll appends the queued
 * commands to the broker and returns them as if it had fetched them, which saves two round trips through the broker's
 * sockets and threads.
 *
 * <p>It takes this shortcut only for commands that land exactly at its position. All other records, such as those to
 * replay or another node's commands, are fetched in the ordinary way. So Streams sees every record once and in order.
 */
public final class AppendingConsumer extends KafkaConsumer<byte[], byte[]> {
    /**
     * An ordinary poll runs at least this often, to take part in rebalances and to find what other nodes have appended.
     */
    private static final Duration FETCH_INTERVAL = Duration.ofMillis(50);

    /** The pause is short, because the commands of other partitions wait meanwhile. */
    private static final Duration PAUSE = Duration.ofMillis(2);

    private final CommandQueues queues;
    private final LocalBroker broker;
    private final BooleanSupplier isSoleOwner;

    /**
     * The partitions with records to fetch, and the end offset of each. No command is appended to one until it catches
     * up.
     */
    private final Map<TopicPartition, Long> behind = new HashMap<>();

    private long lastFetchNanos = System.nanoTime();

    public AppendingConsumer(
            Map<String, Object> config, CommandQueues queues, LocalBroker broker, BooleanSupplier isSoleOwner) {
        super(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        this.queues = queues;
        this.broker = broker;
        this.isSoleOwner = isSoleOwner;
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
        Set<TopicPartition> open = unpaused();
        if (open.isEmpty()) {
            return super.poll(timeout);
        }
        behind.entrySet().removeIf(end -> !open.contains(end.getKey()) || position(end.getKey()) >= end.getValue());
        if (!behind.isEmpty() || System.nanoTime() - lastFetchNanos >= FETCH_INTERVAL.toNanos()) {
            ConsumerRecords<byte[], byte[]> fetched = super.poll(behind.isEmpty() ? Duration.ZERO : PAUSE);
            lastFetchNanos = System.nanoTime();
            // The poll may have changed the assignment.
            return fetched.isEmpty() ? appendWaiting(unpaused()) : fetched;
        }
        queues.await(open, timeout);
        return appendWaiting(open);
    }

    private Set<TopicPartition> unpaused() {
        Set<TopicPartition> partitions = new HashSet<>(assignment());
        partitions.removeAll(paused());
        return partitions;
    }

    private ConsumerRecords<byte[], byte[]> appendWaiting(Set<TopicPartition> partitions) {
        Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> records = new HashMap<>();
        Map<TopicPartition, OffsetAndMetadata> positions = new HashMap<>();
        for (TopicPartition partition : partitions) {
            List<ConsumerRecord<byte[], byte[]>> appended =
                    behind.containsKey(partition) ? List.of() : append(partition);
            if (!appended.isEmpty()) {
                records.put(partition, appended);
                positions.put(
                        partition, new OffsetAndMetadata(appended.getLast().offset() + 1));
            }
        }
        // The seeks come last, so that a failure above skips no record.
        positions.forEach(this::seek);
        return new ConsumerRecords<>(records, positions);
    }

    /**
     * Appends the queued commands, and returns them only if they are the next records that this consumer would fetch.
     */
    private List<ConsumerRecord<byte[], byte[]>> append(TopicPartition partition) {
        List<byte[]> batch = queues.take(partition.partition());
        if (batch.isEmpty()) {
            return List.of();
        }
        OptionalLong first = broker.append(partition, batch, isSoleOwner.getAsBoolean());
        if (first.isEmpty()) {
            queues.putBack(partition.partition(), batch);
            Uninterruptibles.sleepUninterruptibly(PAUSE);
            return List.of();
        }
        if (first.getAsLong() != position(partition)) {
            behind.put(partition, first.getAsLong() + batch.size());
            return List.of();
        }
        return asFetched(partition, first.getAsLong(), batch);
    }

    private static List<ConsumerRecord<byte[], byte[]>> asFetched(
            TopicPartition partition, long firstOffset, List<byte[]> values) {
        long now = System.currentTimeMillis();
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>(values.size());
        for (byte[] value : values) {
            records.add(new ConsumerRecord<>(
                    partition.topic(),
                    partition.partition(),
                    firstOffset + records.size(),
                    now,
                    TimestampType.CREATE_TIME,
                    ConsumerRecord.NULL_SIZE,
                    value.length,
                    null,
                    value,
                    new RecordHeaders(),
                    Optional.empty()));
        }
        return records;
    }
}
