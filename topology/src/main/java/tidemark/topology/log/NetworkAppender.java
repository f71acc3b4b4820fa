package tidemark.topology.log;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.BufferExhaustedException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.log.Envelope;
import tidemark.core.log.LogLimits;

/** Sends commands to brokers in other processes. */
public final class NetworkAppender implements CommandAppender {
    private static final Duration BUFFER_TIMEOUT = Duration.ofSeconds(10);

    private final String topic;
    private final Producer<byte[], byte[]> producer;

    public NetworkAppender(Map<String, Object> connection, String topic) {
        Map<String, Object> config = new HashMap<>(connection);
        config.put(ProducerConfig.CLIENT_ID_CONFIG, topic);
        config.put(ProducerConfig.ACKS_CONFIG, "all");
        config.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
        // With one request in flight, all the commands that arrive during a sync share the next one.
        config.put(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, 1);
        config.put(ProducerConfig.LINGER_MS_CONFIG, 0);
        config.put(ProducerConfig.BATCH_SIZE_CONFIG, 256 << 10);
        config.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, LogLimits.MAX_KAFKA_BATCH_BYTES);
        config.put(ProducerConfig.BUFFER_MEMORY_CONFIG, 2L * LogLimits.MAX_KAFKA_BATCH_BYTES);
        config.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, BUFFER_TIMEOUT.toMillis());
        config.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, (int) Envelope.TIMEOUT.toMillis());
        this.topic = topic;
        this.producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    }

    // The callback reports all that the producer's own future would.
    @SuppressWarnings("FutureReturnValueIgnored")
    @Override
    public void send(int partition, byte[] record, Consumer<TidemarkException> onFailure) {
        try {
            producer.send(new ProducerRecord<>(topic, partition, null, record), (metadata, failure) -> {
                if (failure != null) {
                    onFailure.accept(
                            failure instanceof BufferExhaustedException
                                    ? CommandLog.overloaded()
                                    : CommandLog.unknown(failure.toString()));
                }
            });
        } catch (KafkaException | IllegalStateException e) {
            onFailure.accept(
                    ErrorType.UNAVAILABLE_SHARDS.exception("the log takes no commands just now: " + e.getMessage()));
        }
    }

    @Override
    public void abandon(int partition) {
        // A producer cannot withdraw records that it has accepted.
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }
}
