package tidemark.topology.streams;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.log.ChangelogFormat;
import tidemark.core.log.Key;
import tidemark.topology.state.ProgressTable;

/**
 * The marker that a hanging transaction should have had. Simply aborting would be wrong if it had committed: the other
 * store and the group's offset would then be ahead of this one for good. The offset commits with the transaction, so it
 * tells which marker was lost.
 */
record LostMarker(Admin admin, StreamsSettings settings, OpenTransaction hanging) {
    private static final Logger LOG = LoggerFactory.getLogger(LostMarker.class);
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /**
     * A marker ends whatever its producer has open on a partition. So this takes the producer's place, removes an entry
     * that never existed, and ends that transaction the way the first one ended.
     */
    void deliver(String transactionalId) throws ExecutionException, InterruptedException {
        Map<String, Object> config = new HashMap<>(settings.connection());
        config.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, transactionalId);
        try (Producer<byte[], byte[]> producer =
                new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
            // This fences the owner, and any other node that is at the same repair.
            producer.initTransactions();
            if (!hanging.isStillOpen(admin)) {
                return;
            }
            boolean committed = hadCommitted();
            LOG.warn("Repairing {}, whose {} marker was lost", hanging, committed ? "commit" : "abort");
            TopicPartition changelog = hanging.changelog();
            byte[] unusedKey = ChangelogFormat.encode(new Key.DefinitionKey(UUID.randomUUID(), 0));
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(changelog.topic(), changelog.partition(), unusedKey, null))
                    .get();
            if (committed) {
                producer.commitTransaction();
            } else {
                producer.abortTransaction();
            }
        }
    }

    /** For a transaction whose producer the coordinator has forgotten, so that nobody can take its place. */
    void askForHelp() throws ExecutionException, InterruptedException {
        TopicPartition changelog = hanging.changelog();
        if (hadCommitted()) {
            LOG.error(
                    "{} hangs, and its producer is unknown to Kafka. Do not abort it: it had committed, and acknowledged"
                            + " writes would be lost. See \"A hanging transaction\" in docs/faults.md",
                    hanging);
        } else {
            LOG.error(
                    "{} hangs, and its producer is unknown to Kafka. It never committed, so it is safe to run:"
                            + " kafka-transactions.sh --bootstrap-server BROKER abort --topic {} --partition {} --start-offset {}",
                    hanging,
                    changelog.topic(),
                    changelog.partition(),
                    hanging.startOffset());
        }
    }

    private boolean hadCommitted() throws ExecutionException, InterruptedException {
        OffsetAndMetadata next = admin.listConsumerGroupOffsets(
                        settings.topics().prefix(), new ListConsumerGroupOffsetsOptions().requireStable(true))
                .partitionsToOffsetAndMetadata()
                .get()
                .get(new TopicPartition(
                        settings.topics().commands(), hanging.changelog().partition()));
        return next != null && firstCommand().orElse(Long.MAX_VALUE) < next.offset();
    }

    /** The position of the first command that the transaction holds to its end. */
    private OptionalLong firstCommand() {
        TopicPartition changelog = hanging.changelog();
        Map<String, Object> config = new HashMap<>(settings.connection());
        config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_uncommitted");
        try (Consumer<byte[], byte[]> consumer =
                new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.assign(List.of(changelog));
            consumer.seekToEnd(List.of(changelog));
            long end = consumer.position(changelog);
            consumer.seek(changelog, hanging.startOffset());
            Stopwatch reading = Stopwatch.createStarted();
            while (consumer.position(changelog) < end) {
                if (reading.elapsed().compareTo(PATIENCE) > 0) {
                    throw new KafkaException("could not read " + hanging);
                }
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofSeconds(1))) {
                    if (ProgressTable.isMarker(record.key())) {
                        return OptionalLong.of(
                                ChangelogFormat.decodeProgress(record.value()).position());
                    }
                }
            }
            return OptionalLong.empty();
        }
    }
}
