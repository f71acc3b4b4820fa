package tidemark.topology.repair;

import static org.apache.kafka.common.IsolationLevel.READ_UNCOMMITTED;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.log.ChangelogFormat;
import tidemark.core.log.ChangelogKey;
import tidemark.topology.log.LogReader;
import tidemark.topology.log.StreamsSettings;

/**
 * The marker that a hanging transaction should have had. Aborting one that had committed would leave this
 * changelog short, and its commands may be gone by now. The group's offset commits with the transaction, so it
 * tells which marker was lost.
 */
record LostTransactionMarker(Admin admin, StreamsSettings settings, OpenKafkaTransaction hanging) {
    private static final Logger LOG = LoggerFactory.getLogger(LostTransactionMarker.class);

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
            byte[] unusedKey = ChangelogFormat.encode(new ChangelogKey.DefinitionKey(UUID.randomUUID(), 0));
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
    void askForHelp() {
        TopicPartition changelog = hanging.changelog();
        if (areTrimmed(firstCommand())) {
            LOG.error(
                    "{} hangs, and its producer is unknown to Kafka. Do not abort it: its commands have been trimmed, so"
                            + " acknowledged writes would be lost. See \"A hanging transaction\" in docs/internals/faults.md",
                    hanging);
        } else {
            LOG.error(
                    "{} hangs, and its producer is unknown to Kafka. Its commands can be replayed, so it is safe to run:"
                            + " kafka-transactions.sh --bootstrap-server BROKER abort --topic {} --partition {} --start-offset {}",
                    hanging,
                    changelog.topic(),
                    changelog.partition(),
                    hanging.startOffset());
        }
    }

    /** The group's offset may have expired. An abort is then safe if the commands are there for a {@link ChangelogRepair}. */
    private boolean hadCommitted() throws ExecutionException, InterruptedException {
        OffsetAndMetadata next = admin.listConsumerGroupOffsets(
                        settings.topics().prefix(), new ListConsumerGroupOffsetsOptions().requireStable(true))
                .partitionsToOffsetAndMetadata()
                .get()
                .get(commands());
        long first = firstCommand();
        return (next != null && first < next.offset()) || areTrimmed(first);
    }

    /** Commands are trimmed only after their effects have been committed. */
    private boolean areTrimmed(long firstCommand) {
        try (LogReader reader = new LogReader(settings.connection(), READ_UNCOMMITTED)) {
            return firstCommand < reader.startOffset(commands());
        }
    }

    /** The position of the first command that the transaction holds to its end, or the highest possible if there is none. */
    private long firstCommand() {
        TopicPartition changelog = hanging.changelog();
        try (LogReader reader = new LogReader(settings.connection(), READ_UNCOMMITTED)) {
            return reader.firstMarker(changelog, hanging.startOffset(), reader.endOffset(changelog), any -> true)
                    .map(marker -> marker.progress().position())
                    .orElse(Long.MAX_VALUE);
        }
    }

    private TopicPartition commands() {
        return new TopicPartition(
                settings.topics().commands(), hanging.changelog().partition());
    }
}
