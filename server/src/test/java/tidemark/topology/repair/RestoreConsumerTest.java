package tidemark.topology.repair;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import tidemark.core.log.ChangelogFormat;
import tidemark.core.log.ChangelogKey;
import tidemark.core.log.LogLimits;
import tidemark.core.log.PartitionProgress;
import tidemark.core.log.Topics;
import tidemark.server.TestNode;
import tidemark.topology.log.LogChecks;
import tidemark.topology.log.StreamsSettings;

/** This is here, and not beside its class, because it needs a broker. */
class RestoreConsumerTest {
    private static final TopicPartition CHANGELOG = new TopicPartition("standby-changelog", 0);

    private final Map<String, Object> connection = Map.of("bootstrap.servers", TestNode.kafkaAddress());
    private long now;

    @Test
    void afterALongSilenceAStandbyGoesOnOnlyIfItsLastMarkerIsStillThere() throws Exception {
        StreamsSettings settings = new StreamsSettings(
                connection, new Topics("standby"), 1, LogLimits.FULL, Path.of(""), "", Optional.empty(), false);
        try (Admin admin = Admin.create(connection);
                KafkaProducer<byte[], byte[]> owner =
                        new KafkaProducer<>(connection, new ByteArraySerializer(), new ByteArraySerializer());
                RestoreConsumer standby = new RestoreConsumer(connection, new LogChecks(admin, settings), () -> now)) {
            admin.createTopics(List.of(new NewTopic(CHANGELOG.topic(), 1, (short) 1)))
                    .all()
                    .get();
            standby.assign(List.of(CHANGELOG));
            standby.seekToBeginning(List.of(CHANGELOG));
            for (int position = 0; position < 2; position++) {
                owner.send(marker(position)).get();
                assertThat(awaitRecords(standby)).isEqualTo(1);
                now += Duration.ofDays(1).toMillis();
            }

            // Compaction would drop the earlier markers too.
            owner.send(marker(2)).get();
            admin.deleteRecords(Map.of(CHANGELOG, RecordsToDelete.beforeOffset(2)))
                    .all()
                    .get();

            assertThatThrownBy(() -> awaitRecords(standby)).isInstanceOf(OffsetOutOfRangeException.class);
        }
    }

    private static int awaitRecords(RestoreConsumer standby) {
        return await().atMost(Duration.ofMinutes(1))
                .pollInSameThread()
                .until(() -> standby.poll(Duration.ofMillis(50)).count(), count -> count > 0);
    }

    private static ProducerRecord<byte[], byte[]> marker(long position) {
        return new ProducerRecord<>(
                CHANGELOG.topic(),
                ChangelogFormat.encode(new ChangelogKey.Marker()),
                ChangelogFormat.encode(new PartitionProgress(position, 0, 1, 1)));
    }
}
