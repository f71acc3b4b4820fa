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

/** Reads the committed events of one partition, and deletes those that are done with. One thread uses it. */
final class EventReader implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EventReader.class);

    /** A REST write may have to wait for one such batch from each lane. */
    private static final int BATCH = 1_000;

    private final EventSettings settings;
    private final EventPartition origin;
    private final TopicPartition partition;
    private final EventParser parser = new EventParser();
    private final KafkaConsumer<byte[], byte[]> consumer;

    EventReader(EventSettings settings, EventPartition origin) {
        this.settings = settings;
        this.origin = origin;
        this.partition = origin.partition();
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

    /** {@code admit} hears the size of the events before they are parsed. */
    Deque<Event> poll(Duration patience, LongConsumer admit) throws ExecutionException, InterruptedException {
        long before = position();
        Deque<Event> events = new ArrayDeque<>();
        ConsumerRecords<byte[], byte[]> records = consumer.poll(patience);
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

    /** The offset after all that was read, which includes aborted records and the markers of transactions. */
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

    /** Any thread may call this. It makes a poll throw. */
    void wakeUp() {
        consumer.wakeup();
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    /** A consumer would go on at its old offset in a topic that was deleted and made again. */
    private void checkTopic() throws ExecutionException, InterruptedException {
        if (!EventPartition.current(settings, partition).equals(origin)) {
            throw new KafkaException(partition.topic() + " has been replaced by another topic of that name");
        }
    }
}
