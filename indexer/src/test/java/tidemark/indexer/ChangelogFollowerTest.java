package tidemark.indexer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tidemark.core.log.ChangelogFormat;
import tidemark.core.log.ChangelogKey;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.PartitionProgress;
import tidemark.search.field.IndexSchemas;

/** Feeds records to a follower by hand. Its consumer is a real one, whose broker never answers. */
class ChangelogFollowerTest {
    private static final TopicPartition PARTITION = new TopicPartition("changelog", 0);

    @TempDir
    Path folder;

    private ServerSocket silentBroker;
    private KafkaConsumer<byte[], byte[]> consumer;

    @BeforeEach
    void connect() throws IOException {
        silentBroker = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        consumer = new KafkaConsumer<>(
                Map.of("bootstrap.servers", "127.0.0.1:" + silentBroker.getLocalPort(), "default.api.timeout.ms", 100),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer());
        consumer.assign(List.of(PARTITION));
    }

    @AfterEach
    void disconnect() throws IOException {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
        silentBroker.close();
    }

    @Test
    void itWaitsForALeaderToConfirmItsPosition() throws IOException {
        try (ChangelogFollower follower = open(0)) {
            assertThat(follower.follow(List.of(), consumer)).isTrue();
            assertThat(follower.isServing()).isFalse();

            assertThat(follow(follower, marker(0, 0))).isTrue();
            assertThat(follower.isServing()).isTrue();
        }
    }

    @Test
    void aCopyThatStartsEmptyReadsThroughWhatWasCompactedButAcceptsNoGapOnceItServes() throws IOException {
        try (ChangelogFollower follower = open(42)) {
            assertThat(follow(follower, marker(20, 3))).isTrue();
            assertThat(follow(follower, marker(41, 7))).isTrue();
            assertThat(follow(follower, marker(43, 8))).isTrue();

            assertThat(follow(follower, marker(60, 10))).isFalse();
        }
    }

    @Test
    void aStoredCopyResumesOnlyFromItsOwnLastMarker() throws IOException {
        try (ChangelogFollower follower = open(42)) {
            follow(follower, marker(41, 7));
        }

        assertThat(resumes(marker(41, 7))).isTrue();
        assertThat(resumes(marker(50, 8))).as("after compaction").isFalse();
        assertThat(resumes(marker(41, 9))).as("after a repair").isFalse();
        try (ChangelogFollower follower = open(30)) {
            assertThat(follower.firstOffset()).as("after the tail was lost").isZero();
        }
    }

    @Test
    void aCommandThatAPollCutsOffLocksThePartitionOnlyIfItIsTooLargeToHoldBack() throws IOException {
        try (ChangelogFollower follower = open(0)) {
            follow(follower, marker(0, 0));

            assertThat(follow(follower, deletion(1, "a"))).isTrue();
            assertThat(follower.index().isInCommand()).isFalse();
            assertThat(follow(follower, marker(2, 1))).isTrue();
            assertThat(follower.index().position()).isEqualTo(1);

            follow(follower, deletion(3, "b".repeat(1_500_000)));
            assertThat(follower.index().isInCommand()).isFalse();
            follow(follower, deletion(4, "c".repeat(1_500_000)));
            assertThat(follower.index().isInCommand()).isTrue();
            assertThat(follow(follower, marker(5, 2))).isTrue();
            assertThat(follower.index().position()).isEqualTo(2);
        }
    }

    private static ConsumerRecord<byte[], byte[]> deletion(long offset, String id) {
        byte[] key = ChangelogFormat.encode(new DocumentKey(new UUID(0, 1), 0, id));
        return new ConsumerRecord<>(PARTITION.topic(), 0, offset, key, null);
    }

    private boolean resumes(ConsumerRecord<byte[], byte[]> first) throws IOException {
        try (ChangelogFollower follower = open(100)) {
            assertThat(follower.firstOffset()).isEqualTo(41);
            return follow(follower, first);
        }
    }

    private boolean follow(ChangelogFollower follower, ConsumerRecord<byte[], byte[]> record) throws IOException {
        consumer.seek(PARTITION, record.offset() + 1);
        return follower.follow(List.of(record), consumer);
    }

    private ChangelogFollower open(long endOffset) throws IOException {
        return new ChangelogFollower(
                PARTITION, folder.resolve("0"), new IndexSchemas(), endOffset, IndexingThreadPool.start());
    }

    private static ConsumerRecord<byte[], byte[]> marker(long offset, long position) {
        return new ConsumerRecord<>(
                PARTITION.topic(),
                0,
                offset,
                ChangelogFormat.encode(new ChangelogKey.Marker()),
                ChangelogFormat.encode(new PartitionProgress(position, 0, 1, 1)));
    }
}
