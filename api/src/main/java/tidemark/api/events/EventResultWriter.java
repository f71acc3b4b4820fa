package tidemark.api.events;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Commits the results of one partition of events together with its bookmark, in a Kafka transaction. All writers for a
 * partition share one transactional id, so Kafka fences off the earlier ones when a new one starts. Only one thread may
 * use it. After any exception, it must be closed.
 */
final class EventResultWriter implements AutoCloseable {
    private static final int MAX_RESULT_BYTES = 16 << 20;
    private static final int BATCH_BYTES = 256 << 10;

    /** Readers of the results wait this long for a node that died in mid-commit, unless another takes its place. */
    private static final int TRANSACTION_TIMEOUT_MILLIS = 20_000;

    private static final Duration READ_TIMEOUT = Duration.ofMillis(2 * TRANSACTION_TIMEOUT_MILLIS);

    private final EventSettings settings;
    private final EventPartition origin;
    private final TopicPartition results;
    private final TopicPartition bookmarks;
    private final int maxBytes;
    private final Producer<byte[], byte[]> producer;
    private Bookmark bookmark = Bookmark.NONE;

    EventResultWriter(EventSettings settings, EventPartition origin) throws ExecutionException, InterruptedException {
        String topic = settings.topics().results();
        int source = origin.partition().partition();
        String topicLimit = settings.configOf(topic)
                .get()
                .get(TopicConfig.MAX_MESSAGE_BYTES_CONFIG)
                .value();
        this.settings = settings;
        this.origin = origin;
        this.results = new TopicPartition(
                topic, source % settings.describe(topic).partitions().size());
        this.bookmarks = new TopicPartition(settings.topics().bookmarks(), 0);
        this.maxBytes = Math.min(MAX_RESULT_BYTES, Integer.parseInt(topicLimit));
        Map<String, Object> config = new HashMap<>(settings.connection());
        config.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, settings.topics().eventsGroup() + "." + source);
        config.put(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, TRANSACTION_TIMEOUT_MILLIS);
        config.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, TRANSACTION_TIMEOUT_MILLIS);
        config.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, maxBytes);
        config.put(ProducerConfig.BATCH_SIZE_CONFIG, Math.min(BATCH_BYTES, maxBytes));
        // The commit sends what is left, so nothing really waits this long.
        config.put(ProducerConfig.LINGER_MS_CONFIG, 100);
        this.producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** Fences off the partition's previous writer, and returns the bookmark with a higher attempt number. */
    Bookmark takeOver() throws ExecutionException, InterruptedException {
        producer.initTransactions();
        Bookmark found = readBookmark();
        // The number also follows the clock, so that the shards accept it even after the bookmarks have been lost.
        bookmark = new Bookmark(found.next(), Math.max(found.attempt() + 1, System.currentTimeMillis()));
        commit(List.of(), found.next());
        return bookmark;
    }

    /** Returns the first offset that has no result. */
    long next() {
        return bookmark.next();
    }

    // The commit fails if any send did.
    @SuppressWarnings("FutureReturnValueIgnored")
    void commit(List<EventResult> decided, long next) {
        Bookmark moved = new Bookmark(next, bookmark.attempt());
        producer.beginTransaction();
        for (EventResult result : decided) {
            producer.send(result.toRecord(origin.partition().partition(), results, maxBytes));
        }
        producer.send(
                new ProducerRecord<>(bookmarks.topic(), bookmarks.partition(), origin.bookmarkKey(), moved.encode()));
        producer.commitTransaction();
        bookmark = moved;
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }

    /**
     * Reads up to the high watermark, because another worker's open Kafka transaction can hold the last stable offset
     * before this partition's bookmark.
     */
    private Bookmark readBookmark() throws ExecutionException, InterruptedException {
        long end = settings.admin()
                .listOffsets(Map.of(bookmarks, OffsetSpec.latest()))
                .partitionResult(bookmarks)
                .get()
                .offset();
        Stopwatch waited = Stopwatch.createStarted();
        byte[] key = origin.bookmarkKey();
        Bookmark latest = Bookmark.NONE;
        KafkaConsumer<byte[], byte[]> reader = settings.newConsumer(Map.of());
        try {
            reader.assign(List.of(bookmarks));
            while (reader.position(bookmarks) < end) {
                if (waited.elapsed().compareTo(READ_TIMEOUT) > 0) {
                    throw new KafkaException("could not read " + bookmarks + " up to offset " + end);
                }
                for (ConsumerRecord<byte[], byte[]> record : reader.poll(Duration.ofMillis(100))) {
                    if (Arrays.equals(record.key(), key)) {
                        latest = Bookmark.decode(record.value());
                    }
                }
            }
            return latest;
        } finally {
            reader.close(CloseOptions.timeout(Duration.ZERO));
        }
    }
}
