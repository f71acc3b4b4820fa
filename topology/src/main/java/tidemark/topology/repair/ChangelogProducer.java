package tidemark.topology.repair;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.record.internal.CompressionRatioEstimator;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * The producer of a stream thread. It detects that a changelog has lost its last records while the owner keeps running:
 * a new record then gets an offset that an earlier one had. Committing that record would leave a gap that nothing could
 * detect later, so the commit fails as if the producer were fenced. Streams then restarts its tasks, and they find that
 * the changelog is short.
 */
public final class ChangelogProducer extends KafkaProducer<byte[], byte[]> {
    /** Only the producer's own thread, which runs the callbacks, uses this. */
    private final Map<TopicPartition, Long> lastOffsets = new HashMap<>();

    private volatile @Nullable TopicPartition truncated;

    public ChangelogProducer(Map<String, Object> config) {
        super(config, new ByteArraySerializer(), new ByteArraySerializer());
    }

    @Override
    public Future<RecordMetadata> send(ProducerRecord<byte[], byte[]> record, Callback callback) {
        // Kafka fills a batch by its estimated compressed size. With the estimate held at 1, the limit on a batch
        // applies
        // before compression, so no batch outgrows max.message.bytes or the heap of a broker that compacts it.
        CompressionRatioEstimator.setEstimation(record.topic(), CompressionType.ZSTD, 1);
        return super.send(record, (stored, failure) -> {
            if (failure == null && stored.hasOffset()) {
                TopicPartition partition = new TopicPartition(stored.topic(), stored.partition());
                Long last = lastOffsets.put(partition, stored.offset());
                if (last != null && stored.offset() <= last) {
                    truncated = partition;
                }
            }
            callback.onCompletion(stored, failure);
        });
    }

    @Override
    public void commitTransaction() {
        flush();
        if (truncated != null) {
            throw new ProducerFencedException(truncated + " has lost records that this producer had written");
        }
        super.commitTransaction();
    }
}
