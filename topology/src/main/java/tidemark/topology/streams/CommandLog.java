package tidemark.topology.streams;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.BufferExhaustedException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.log.Answer;
import tidemark.core.log.CommandFormat;
import tidemark.core.log.Envelope;
import tidemark.core.log.LogLimits;

/**
 * Appends commands to the log, and matches the processor's answers to those who wait for them. Any thread may call.
 * Closing fails whatever still waits.
 */
final class CommandLog implements AutoCloseable {
    private static final Duration BUFFER_TIMEOUT = Duration.ofSeconds(10);

    private record Waiter(int partition, CompletableFuture<Answer> answer, long sinceNanos) {}

    private final String topic;
    private final Producer<byte[], byte[]> producer;
    private final Map<UUID, Waiter> waiters = new ConcurrentHashMap<>();

    CommandLog(Map<String, Object> connection, String topic) {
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
        config.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, (int) Envelope.LIFE.toMillis());
        this.topic = topic;
        this.producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    }

    // The callback reports all that the producer's own future would.
    @SuppressWarnings("FutureReturnValueIgnored")
    CompletableFuture<Answer> append(int partition, Envelope envelope) {
        byte[] record = CommandFormat.encode(envelope);
        if (record.length > LogLimits.MAX_COMMAND_BYTES) {
            return CompletableFuture.failedFuture(ErrorType.CONTENT_TOO_LONG.exception("the change takes "
                    + record.length + " bytes in the log, but the limit is " + LogLimits.MAX_COMMAND_BYTES));
        }
        UUID id = envelope.id();
        Waiter waiter = new Waiter(partition, new CompletableFuture<>(), System.nanoTime());
        Waiter earlier = waiters.putIfAbsent(id, waiter);
        if (earlier != null) {
            // A resend of what is still on its way.
            return earlier.answer();
        }
        try {
            producer.send(new ProducerRecord<>(topic, partition, null, record), (metadata, failure) -> {
                if (failure != null) {
                    fail(id, failure instanceof BufferExhaustedException ? overloaded() : unknown(failure.toString()));
                }
            });
        } catch (KafkaException | IllegalStateException e) {
            fail(id, ErrorType.UNAVAILABLE_SHARDS.exception("the log takes no commands just now: " + e.getMessage()));
        }
        return waiter.answer();
    }

    /** Commands of other nodes and of earlier runs have nobody waiting here. */
    void deliver(UUID id, Answer answer) {
        Waiter waiter = waiters.remove(id);
        if (waiter != null) {
            waiter.answer().complete(answer);
        }
    }

    /** Stops waiting for a partition whose task has closed. A resend to its next owner gets the answer. */
    void abandon(int partition) {
        waiters.forEach((id, waiter) -> {
            if (waiter.partition() == partition) {
                fail(id, unknown("the partition changed its owner"));
            }
        });
    }

    /** Call this every so often; one sweep is cheaper than a timer for each command. */
    void failOverdue() {
        long now = System.nanoTime();
        waiters.forEach((id, waiter) -> {
            if (now - waiter.sinceNanos() > Envelope.LIFE.toNanos()) {
                fail(id, unknown("no answer within " + Envelope.LIFE.toSeconds() + " s"));
            }
        });
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
        waiters.keySet().forEach(id -> fail(id, unknown("the node is stopping")));
    }

    private void fail(UUID id, TidemarkException refusal) {
        Waiter waiter = waiters.remove(id);
        if (waiter != null) {
            waiter.answer().completeExceptionally(refusal);
        }
    }

    private static TidemarkException overloaded() {
        return ErrorType.ES_REJECTED_EXECUTION.exception(
                "too many writes are waiting for the log; none of this one was applied");
    }

    private static TidemarkException unknown(String why) {
        return ErrorType.OUTCOME_UNKNOWN.exception("the change may or may not have been applied: " + why);
    }
}
