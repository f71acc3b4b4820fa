package tidemark.server.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import tidemark.core.json.Json;
import tidemark.core.log.Topics;

/**
 * A client of the writes and results topics that uses Kafka's Java clients. In events, single quotes stand for double
 * ones.
 */
public final class EventClient implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofMinutes(15);

    private final Map<String, Object> connection;
    private final Topics topics;
    private final KafkaProducer<String, String> producer;
    private final KafkaConsumer<String, String> consumer;

    /** Creates a client that reads the results topic from its beginning. */
    public EventClient(Map<String, Object> connection, String prefix) {
        this.connection = connection;
        this.topics = new Topics(prefix);
        producer = newProducer(Map.of(
                "max.request.size",
                32 << 20,
                "batch.size",
                256 << 10,
                "delivery.timeout.ms",
                600_000,
                "max.block.ms",
                600_000));
        consumer = new KafkaConsumer<>(
                with(Map.of(
                        "isolation.level",
                        "read_committed",
                        "auto.offset.reset",
                        "earliest",
                        "max.poll.records",
                        10_000,
                        "fetch.max.wait.ms",
                        100)),
                new StringDeserializer(),
                new StringDeserializer());
        consumer.assign(consumer.partitionsFor(topics.results()).stream()
                .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                .toList());
    }

    public EventClient(String address, String prefix) {
        this(Map.of("bootstrap.servers", address), prefix);
    }

    KafkaProducer<String, String> newProducer(Map<String, Object> own) {
        return new KafkaProducer<>(with(own), new StringSerializer(), new StringSerializer());
    }

    ProducerRecord<String, String> record(Integer partition, String key, String event) {
        return new ProducerRecord<>(topics.writes(), partition, key, event == null ? null : event.replace('\'', '"'));
    }

    /** Sends the event to the partition that Kafka's own partitioner chooses. */
    public void send(String key, String event) {
        Future<?> unused = producer.send(record(null, key, event));
    }

    void flush() {
        producer.flush();
    }

    /** Sends the events to partition 0 in one batch if they are small, and gives their results. */
    public List<JsonNode> ask(String... events) {
        for (String event : events) {
            Future<?> unused = producer.send(record(0, "key", event));
        }
        return results(events.length);
    }

    public List<JsonNode> results(int count) {
        List<JsonNode> results = new ArrayList<>();
        read(count, record -> results.add(Json.parse(record.value())));
        return results;
    }

    /** Waits for the given number of results, and fails if more arrive. */
    void read(int count, Consumer<ConsumerRecord<String, String>> each) {
        AtomicInteger seen = new AtomicInteger();
        readUntil(() -> seen.get() >= count, each.andThen(record -> seen.incrementAndGet()));
        assertThat(seen).as("results").hasValue(count);
    }

    void readUntil(BooleanSupplier enough, Consumer<ConsumerRecord<String, String>> each) {
        await().atMost(TIMEOUT)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .until(() -> {
                    consumer.poll(Duration.ofMillis(100)).forEach(each);
                    return enough.getAsBoolean();
                });
    }

    @Override
    public void close() {
        producer.close();
        consumer.close();
    }

    private Map<String, Object> with(Map<String, Object> own) {
        Map<String, Object> config = new HashMap<>(connection);
        config.putAll(own);
        return config;
    }
}
