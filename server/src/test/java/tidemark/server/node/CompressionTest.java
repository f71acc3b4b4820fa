package tidemark.server.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tidemark.core.cluster.Role;
import tidemark.core.log.PollLimit;
import tidemark.server.Rest;
import tidemark.server.TestNode;
import tidemark.topology.log.LimitedConsumer;

/** Loads documents that compress a thousandfold, and looks at how the topics store them and hand them back. */
class CompressionTest {
    private static final int DOCUMENTS = 120;
    private static final int DOCUMENT_BYTES = 200_000;
    private static final String CHANGELOG = "tidemark-documents-changelog";

    private static Path data;
    private static Node node;
    private static Rest rest;

    @BeforeAll
    static void load(@TempDir Path folder) throws Exception {
        data = folder;
        node = Node.start(
                TestNode.settings(data, new NodeSettings.Kafka.Embedded(0), "tidemark", 1, "main", Role.values()));
        rest = new Rest(node.url());
        rest.put("/padded", "{'settings': {'changes.publish': true}, 'mappings': {'dynamic': false}}")
                .expect(200);
        String source = "{'padding': '" + "x".repeat(DOCUMENT_BYTES) + "'}\n";
        for (int first = 0; first < DOCUMENTS; first += 10) {
            String bulk = IntStream.range(first, first + 10)
                    .mapToObj(id -> "{'index': {'_id': '" + id + "'}}\n" + source)
                    .collect(Collectors.joining());
            assertThat(rest.post("/padded/_bulk", bulk)
                            .expect(200)
                            .at("/errors")
                            .asBoolean())
                    .isFalse();
        }
        rest.post("/padded/_flush", "").expect(200);
        await().until(() -> recordsIn("tidemark.changes-0") == DOCUMENTS);
    }

    @AfterAll
    static void stop() throws Exception {
        node.close();
    }

    @Test
    void theChangelogAndLargeCommandsAreCompressedButNotSmallCommandsOrWhatUsersRead() throws IOException {
        assertThat(codecsOf(CHANGELOG + "-0")).containsOnly(CompressionType.ZSTD);
        assertThat(codecsOf("tidemark.commands-0")).containsOnly(CompressionType.NONE, CompressionType.ZSTD);
        assertThat(codecsOf("tidemark.changes-0")).containsOnly(CompressionType.NONE);
        for (String partition : List.of(CHANGELOG + "-0", "tidemark.commands-0")) {
            assertThat(Files.size(KafkaFiles.segment(data, partition))).isLessThan(DOCUMENTS * DOCUMENT_BYTES / 20);
        }
    }

    @Test
    void aBatchOfTheChangelogExpandsToAtMostAMebibyte() throws IOException {
        for (RecordBatch batch : KafkaFiles.batches(KafkaFiles.segment(data, CHANGELOG + "-0"))) {
            assertThat(Streams.stream(batch)
                            .mapToLong(record -> record.valueSize())
                            .sum())
                    .isLessThan(1 << 20);
        }
    }

    @Test
    void aFetchThatExpandsIsReturnedInLimitedPollsWithEveryRecordOnce() {
        TopicPartition partition = new TopicPartition(CHANGELOG, 0);
        List<Long> documentOffsets = new ArrayList<>();
        try (Consumer<byte[], byte[]> consumer =
                new LimitedConsumer(Map.of("bootstrap.servers", node.kafkaAddress()))) {
            consumer.assign(List.of(partition));
            consumer.seek(partition, 0);
            long end = Iterables.getOnlyElement(
                    consumer.endOffsets(List.of(partition)).values());
            await().pollInSameThread().pollInterval(Duration.ofMillis(1)).until(() -> {
                List<Long> polled = consumer.poll(Duration.ofMillis(100)).records(partition).stream()
                        .filter(record -> record.serializedValueSize() > DOCUMENT_BYTES)
                        .map(ConsumerRecord::offset)
                        .toList();
                assertThat(polled).hasSizeLessThanOrEqualTo(PollLimit.BYTES / DOCUMENT_BYTES + 1);
                documentOffsets.addAll(polled);
                return consumer.position(partition) >= end;
            });
        }
        assertThat(documentOffsets).hasSize(DOCUMENTS).doesNotHaveDuplicates().isSorted();
    }

    @Test
    void theIndexerReadsEveryDocument() {
        rest.post("/padded/_refresh", "").expect(200);

        assertThat(rest.get("/padded/_count").at("/count").asInt()).isEqualTo(DOCUMENTS);
    }

    private static List<CompressionType> codecsOf(String partition) throws IOException {
        return batchesOf(partition).stream().map(RecordBatch::compressionType).toList();
    }

    private static int recordsIn(String partition) throws IOException {
        return Files.notExists(KafkaFiles.segment(data, partition))
                ? 0
                : batchesOf(partition).stream().mapToInt(Iterables::size).sum();
    }

    private static List<RecordBatch> batchesOf(String partition) throws IOException {
        return KafkaFiles.batches(KafkaFiles.segment(data, partition)).stream()
                .filter(batch -> !batch.isControlBatch())
                .toList();
    }
}
