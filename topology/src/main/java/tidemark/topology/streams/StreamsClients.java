package tidemark.topology.streams;

import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;
import tidemark.topology.log.AppendingConsumer;
import tidemark.topology.log.CommandAppender;
import tidemark.topology.log.CommandQueues;
import tidemark.topology.log.LocalBroker;
import tidemark.topology.log.LogChecks;
import tidemark.topology.log.NetworkAppender;
import tidemark.topology.log.StreamsSettings;
import tidemark.topology.repair.ChangelogProducer;
import tidemark.topology.repair.RestoreConsumer;

/**
 * The appender through which an owner writes commands, and the Kafka clients that Streams uses. They differ between an
 * embedded broker and a remote one.
 */
record StreamsClients(CommandAppender appender, KafkaClientSupplier clients) {
    static StreamsClients of(StreamsSettings settings, LogChecks checks, BooleanSupplier isSoleOwner) {
        LocalBroker broker = settings.hostedBroker().orElse(null);
        if (broker == null) {
            return new StreamsClients(
                    new NetworkAppender(settings.connection(), settings.topics().commands()),
                    clients(
                            checks,
                            config -> new KafkaConsumer<>(
                                    config, new ByteArrayDeserializer(), new ByteArrayDeserializer())));
        }
        CommandQueues queues = new CommandQueues(settings.partitions());
        return new StreamsClients(
                queues, clients(checks, config -> new AppendingConsumer(config, queues, broker, isSoleOwner)));
    }

    private static KafkaClientSupplier clients(
            LogChecks checks, Function<Map<String, Object>, Consumer<byte[], byte[]>> commandsConsumer) {
        return new DefaultKafkaClientSupplier() {
            @Override
            public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
                Map<String, Object> own = new HashMap<>(config);
                // Commands are never sent in a Kafka transaction, and one that another program leaves open must not
                // block them.
                own.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, IsolationLevel.READ_UNCOMMITTED.toString());
                return commandsConsumer.apply(own);
            }

            @Override
            public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
                return new ChangelogProducer(config);
            }

            @Override
            public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
                return new RestoreConsumer(config, checks, System::currentTimeMillis);
            }
        };
    }
}
