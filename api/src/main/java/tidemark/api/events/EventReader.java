package tidemark.api.events;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.LongConsumer;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the committed events of one partition, and deletes those that have results. Only one thread may use it. */
final class EventReader implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EventReader.class);

    /** The batch is small, because a REST write may have to wait behind one batch from each worker. */
    private static final int BATCH = 1_000;

    private final EventSettings settings;
    private final EventPartition source;
    private final TopicPartition partition;
    private final EventParser parser = new EventParser();
    private final KafkaConsumer<byte[], byte[]> consumer;

    EventReader(EventSettings settings, EventPartition source) {
        this.settings = settings;
        this.source = source;
        this.partition = source.partition();
        this.consumer = settings.newConsumer(
                Map.of(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, BATCH, ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none"));
        consumer.assign(List.of(partition));
    }

    void seek(long offset) {
        long first =
                requireNonNull(consumer.beginningOffsets(List.of(partition)).get(partition));
        if (first > offset) {
            LOG.error(
                    "Offsets {} to {} of {} were deleted before they had results; see the topic's retention",
                    offset,
                    first - 1,
                    partition);
        }
        consumer.seek(partition, Math.max(first, offset));
    }

    /** Returns the next events. {@code admit} is called with their size in bytes before they are parsed. */
    Deque<Event> poll(Duration timeout, LongConsumer admit) throws ExecutionException, InterruptedException {
        long before = position();
        Deque<Event> events = new ArrayDeque<>();
        ConsumerRecords<byte[], byte[]> records = consumer.poll(timeout);
        admit.accept(records.records(partition).stream()
                .mapToLong(record -> Math.max(0, record.serializedValueSize()))
                .sum());
        for (ConsumerRecord<byte[], byte[]> record : records) {
            events.add(parser.parse(record.offset(), record.key(), record.value()));
        }
        if (position() != before) {
            checkTopic();
        }
        return events;
    }

    /** Returns the offset after everything read so far, including aborted records and Kafka's transaction markers. */
    long position() {
        return consumer.position(partition);
    }

    void deleteBefore(long offset) throws ExecutionException, InterruptedException {
        checkTopic();
        try {
            settings.admin()
                    .deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(offset)))
                    .all()
                    .get();
        } catch (ExecutionException e) {
            LOG.warn("Could not trim {}: {}", partition, e.getMessage());
        }
    }

    /** Makes a poll throw. Any thread may call this method. */
    void wakeUp() {
        consumer.wakeup();
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    /** Fails if the topic was deleted and created again, because the consumer would continue at its old offset. */
    private void checkTopic() throws ExecutionException, InterruptedException {
        if (!EventPartition.current(settings, partition).equals(source)) {
            throw new KafkaException(partition.topic() + " has been replaced by another topic of that name");
        }
    }
}
