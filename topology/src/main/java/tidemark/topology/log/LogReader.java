package tidemark.topology.log;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import tidemark.core.log.ChangelogFormat;
import tidemark.core.log.PartitionProgress;
import tidemark.topology.state.ProgressTable;

/**
 * Reads ranges of the commands topic or of a changelog, with a consumer of its own. One thread uses and closes it. A
 * read that makes no progress for half a minute fails with Kafka's {@link TimeoutException}.
 */
public final class LogReader implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Duration POLL = Duration.ofMillis(20);
    private static final int WINDOW_GROWTH = 16;

    /**
     * The record that ends a command in a changelog.
     *
     * @param value the record's value, encoded by {@link ChangelogFormat}
     */
    public record Marker(long offset, byte[] value) {
        public PartitionProgress progress() {
            return ChangelogFormat.decodeProgress(value);
        }
    }

    private final Consumer<byte[], byte[]> consumer;

    public LogReader(Map<String, Object> connection, IsolationLevel isolation) {
        Map<String, Object> config = new HashMap<>(connection);
        config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, isolation.toString());
        config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
        config.put(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, (int) TIMEOUT.toMillis());
        // The consumer fetches ahead, and the next seek would have to wait for that fetch to end.
        config.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 5);
        consumer = new LimitedConsumer(config);
    }

    public long startOffset(TopicPartition partition) {
        return consumer.beginningOffsets(List.of(partition)).getOrDefault(partition, 0L);
    }

    /**
     * Returns the end offset. For a reader of committed records, that is where the first open Kafka transaction begins.
     */
    public long endOffset(TopicPartition partition) {
        return consumer.endOffsets(List.of(partition)).getOrDefault(partition, 0L);
    }

    /**
     * Passes the records from {@code from} up to, but not including, {@code to} to the visitor, until it returns false.
     */
    public void read(TopicPartition partition, long from, long to, Predicate<ConsumerRecord<byte[], byte[]>> visitor) {
        consumer.assign(List.of(partition));
        consumer.seek(partition, from);
        Stopwatch stalled = Stopwatch.createStarted();
        for (long position = from; position < to; ) {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                if (record.offset() >= to || !visitor.test(record)) {
                    return;
                }
            }
            long reached = consumer.position(partition);
            if (reached > position) {
                position = reached;
                stalled.reset().start();
            } else if (stalled.elapsed().compareTo(TIMEOUT) > 0) {
                throw new TimeoutException("could not read " + partition + " beyond offset " + position);
            }
        }
    }

    /** Returns the first matching marker from {@code from} up to, but not including, {@code to}. */
    public Optional<Marker> firstMarker(TopicPartition changelog, long from, long to, Predicate<Marker> wanted) {
        AtomicReference<Optional<Marker>> found = new AtomicReference<>(Optional.empty());
        read(changelog, from, to, record -> {
            found.set(markerOf(record).filter(wanted));
            return found.get().isEmpty();
        });
        return found.get();
    }

    /** Returns the last matching marker before an offset. The cost grows with its distance from that offset. */
    public Optional<Marker> lastMarker(TopicPartition changelog, long before, Predicate<Marker> wanted) {
        AtomicReference<Optional<Marker>> found = new AtomicReference<>(Optional.empty());
        long start = startOffset(changelog);
        for (long to = before, window = 4; to > start && found.get().isEmpty(); window *= WINDOW_GROWTH) {
            long from = Math.max(start, to - window);
            read(changelog, from, to, record -> {
                markerOf(record).filter(wanted).ifPresent(marker -> found.set(Optional.of(marker)));
                return true;
            });
            to = from;
        }
        return found.get();
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    private static Optional<Marker> markerOf(ConsumerRecord<byte[], byte[]> record) {
        byte[] value = record.value();
        return ProgressTable.isMarker(record.key()) && value != null && !ChangelogFormat.isStrayValue(value)
                ? Optional.of(new Marker(record.offset(), value))
                : Optional.empty();
    }
}
