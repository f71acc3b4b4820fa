package tidemark.topology.streams;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;
import tidemark.topology.log.CommandConsumer;
import tidemark.topology.log.CommandsTopic;
import tidemark.topology.log.LogChecks;
import tidemark.topology.repair.ChangelogProducer;
import tidemark.topology.repair.RestoreConsumer;

/** Supplies the Kafka clients that Streams uses. */
final class StreamsClients extends DefaultKafkaClientSupplier {
    private final CommandsTopic log;
    private final LogChecks checks;

    StreamsClients(CommandsTopic log, LogChecks checks) {
        this.log = log;
        this.checks = checks;
    }

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
        Map<String, Object> own = new HashMap<>(config);
        // Commands are never sent in a Kafka transaction, and one that another program leaves open must not block them.
        own.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, IsolationLevel.READ_UNCOMMITTED.toString());
        return new CommandConsumer(own, log);
    }

    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
        return new ChangelogProducer(config);
    }

    @Override
    public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
        return new RestoreConsumer(config, checks, System::currentTimeMillis);
    }
}
