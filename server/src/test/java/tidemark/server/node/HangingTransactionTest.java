package tidemark.server.node;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tidemark.core.cluster.Role;
import tidemark.core.log.ChangelogFormat;
import tidemark.core.log.ChangelogKey;
import tidemark.core.log.PartitionProgress;
import tidemark.core.log.Topics;
import tidemark.server.Rest;
import tidemark.server.TestNode;
import tidemark.server.startup.StartupException;

/** Edits the files of a stopped broker so that Kafka transactions lack their commit or abort markers. */
class HangingTransactionTest {
    private static final Topics TOPICS = new Topics("tidemark");
    private static final int DOCUMENTS = 10;

    @TempDir
    Path data;

    @Test
    @Timeout(300)
    void whatHadCommittedIsKeptAndWhatHadNotIsDropped() throws Exception {
        try (Node node = start()) {
            Rest rest = new Rest(node.url());
            rest.put("/flats", "{'settings': {'number_of_shards': 2}}").expect(200);
            assertThat(sequenceNumbersOfNewDocuments(rest, "old"))
                    .hasSize(DOCUMENTS)
                    .contains(0L);
        }
        loseCommitMarker(TOPICS.documents() + "-0");
        loseCommitMarker(TOPICS.internal() + "-0");
        appendUncommittedCommand(TOPICS.documents() + "-1");
        KafkaFiles.delete(data.resolve("rocksdb"));
        KafkaFiles.delete(data.resolve("lucene"));

        try (Node node = start()) {
            Rest rest = new Rest(node.url());
            assertThat(sequenceNumbersOfNewDocuments(rest, "new")).doesNotContain(0L);
            rest.post("/flats/_refresh", "").expect(200);
            assertThat(rest.get("/flats/_count").at("/count").asInt()).isEqualTo(2 * DOCUMENTS);
        }
    }

    private Node start() throws StartupException {
        return Node.start(
                TestNode.settings(data, new NodeSettings.Kafka.Embedded(0), TOPICS.prefix(), 2, "main", Role.values()));
    }

    private static List<Long> sequenceNumbersOfNewDocuments(Rest rest, String prefix) {
        String bulk = IntStream.range(0, DOCUMENTS)
                .mapToObj(id -> "{'create': {'_id': '" + prefix + id + "'}}\n{}\n")
                .collect(Collectors.joining());
        return Lists.transform(rest.post("/flats/_bulk", bulk).json().findValues("_seq_no"), JsonNode::asLong);
    }

    private void loseCommitMarker(String partition) throws IOException {
        Path log = KafkaFiles.openForEditing(data, partition);
        byte[] bytes = Files.readAllBytes(log);
        Files.write(log, Arrays.copyOf(bytes, bytes.length - lastMarker(log).sizeInBytes()));
    }

    /** If this were committed, the state would claim to include commands that have not been read from the log yet. */
    private void appendUncommittedCommand(String partition) throws IOException {
        Path log = KafkaFiles.openForEditing(data, partition);
        RecordBatch last = lastMarker(log);
        SimpleRecord endOfCommand = new SimpleRecord(
                last.maxTimestamp(),
                ChangelogFormat.encode(new ChangelogKey.Marker()),
                ChangelogFormat.encode(new PartitionProgress(1_000_000, 0, 1, 1)));
        ByteBuffer batch = MemoryRecords.withTransactionalRecords(
                        last.nextOffset(),
                        Compression.NONE,
                        last.producerId(),
                        last.producerEpoch(),
                        0,
                        last.partitionLeaderEpoch(),
                        endOfCommand)
                .buffer();
        try (FileChannel file = FileChannel.open(log, APPEND)) {
            file.write(batch);
        }
    }

    private static RecordBatch lastMarker(Path log) throws IOException {
        RecordBatch last = Iterables.getLast(MemoryRecords.readableRecords(ByteBuffer.wrap(Files.readAllBytes(log)))
                .batches());
        assertThat(last.isControlBatch()).isTrue();
        return last;
    }
}
