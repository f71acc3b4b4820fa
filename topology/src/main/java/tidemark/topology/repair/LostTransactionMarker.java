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
 * Writes the commit or abort marker that a hanging Kafka transaction has lost. It must be the right one: aborting a
 * transaction that had committed would drop changelog records whose commands may already be trimmed. The same Kafka
 * transaction commits the offset of the owners' consumer group in the commands topic. So it had committed if that
 * offset is past its first command.
 */
record LostTransactionMarker(Admin admin, StreamsSettings settings, OpenKafkaTransaction hanging) {
    private static final Logger LOG = LoggerFactory.getLogger(LostTransactionMarker.class);

    /**
     * Ends the hanging Kafka transaction. A transaction marker ends whatever its producer has open on a partition. So
     * this takes over the producer's transactional id, writes a Kafka tombstone for an unused key, and ends that new
     * transaction as the first one ended.
     */
    void deliver(String transactionalId) throws ExecutionException, InterruptedException {
        Map<String, Object> config = new HashMap<>(settings.connection());
        config.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, transactionalId);
        try (Producer<byte[], byte[]> producer =
                new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
            // This fences the owner, and any other node that is making the same repair.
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

    /**
     * Logs instructions for an operator. This is for a Kafka transaction whose producer Kafka's transaction coordinator
     * has forgotten, so that its transactional id cannot be taken over.
     */
    void logInstructions() {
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

    /**
     * Returns whether the Kafka transaction had committed. If the consumer group's offset has expired, this returns
     * false as long as the commands are there, because a {@link ChangelogRepair} can then redo what the abort drops.
     */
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

    /**
     * Returns the position of the first command that is complete in the Kafka transaction, or {@code Long.MAX_VALUE} if
     * none is.
     */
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
