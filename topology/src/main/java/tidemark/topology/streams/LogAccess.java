package tidemark.topology.streams;

import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;

/** How an owner's commands get into the log, and the clients through which Streams gets them back. */
record LogAccess(Appender appender, KafkaClientSupplier clients) {
    static LogAccess of(StreamsSettings settings, BooleanSupplier isSoleOwner) {
        return settings.hostedBroker()
                .map(broker -> inProcess(broker, new CommandQueues(settings.partitions()), isSoleOwner))
                .orElseGet(() -> new LogAccess(
                        new NetworkAppender(
                                settings.connection(), settings.topics().commands()),
                        new DefaultKafkaClientSupplier()));
    }

    private static LogAccess inProcess(HostedBroker broker, CommandQueues queues, BooleanSupplier isSoleOwner) {
        return new LogAccess(queues, new DefaultKafkaClientSupplier() {
            @Override
            public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
                return new AppendingConsumer(config, queues, broker, isSoleOwner);
            }
        });
    }
}
