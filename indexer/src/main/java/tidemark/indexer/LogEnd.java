package tidemark.indexer;

import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;

/** Where the committed records of a partition ended, at a time in epoch milliseconds. */
record LogEnd(long offset, long time) {
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    /** Asks the partition's leader, and fails with Kafka's {@code TimeoutException} if there is none. */
    static LogEnd of(TopicPartition partition, Consumer<byte[], byte[]> consumer) {
        long before = System.currentTimeMillis();
        return new LogEnd(
                Objects.requireNonNull(
                        consumer.endOffsets(Set.of(partition), TIMEOUT).get(partition)),
                before);
    }
}
