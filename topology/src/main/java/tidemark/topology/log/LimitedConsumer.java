package tidemark.topology.log;

import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import tidemark.core.log.PollLimit;

/** A consumer of compressed topics, whose polls keep to the {@link PollLimit}. */
public class LimitedConsumer extends KafkaConsumer<byte[], byte[]> {
    private final PollLimit limit;

    public LimitedConsumer(Map<String, Object> config) {
        this(config, new PollLimit());
    }

    private LimitedConsumer(Map<String, Object> config, PollLimit limit) {
        super(config, limit::key, limit::value);
        this.limit = limit;
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
        limit.reset();
        return super.poll(timeout);
    }
}
