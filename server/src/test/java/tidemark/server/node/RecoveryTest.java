package tidemark.server.node;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.server.node.Editors.revisionOf;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tidemark.core.write.Revision;
import tidemark.server.NodeProcess;
import tidemark.server.Rest;

/** Kills the real process, damages what it left, and starts it again. */
class RecoveryTest {
    private static final String HOMES = "/homes";

    @TempDir
    Path data;

    private NodeProcess process;
    private Rest rest;

    private record Stored(Revision revision, JsonNode source) {}

    @BeforeEach
    void startWithAnIndex() throws IOException {
        start();
        rest.put(HOMES, "{'settings': {'number_of_shards': 4, 'max_result_window': 1000000}}")
                .expect(200);
    }

    @AfterEach
    void kill() throws IOException {
        process.close();
    }

    @Test
    void killsUnderLoadLoseNothingAndChangeNoAnswer() throws Exception {
        try (Editors editors = new Editors(rest, HOMES)) {
            List<Long> terms = new ArrayList<>();
            for (int life = 0; life < 4; life++) {
                if (life > 0) {
                    kill();
                    start();
                    editors.moveTo(rest);
                }
                editors.awaitIncrements(20);
                // This makes one restart resume from a Lucene commit, and the others from before or after it.
                if (life == 1) {
                    rest.post(HOMES + "/_flush", "").expect(200);
                }
                editors.awaitIncrements(20);
                terms.add(editors.readCounter(rest).primaryTerm());
            }
            editors.finish();

            assertThat(terms).isSorted().doesNotHaveDuplicates();
            long increments = editors.readCounter(rest).version() - 1;
            long acknowledged = editors.acknowledgedVersions.size();
            assertThat(increments).isBetween(acknowledged, acknowledged + editors.unknownIncrements.get());
            Map<String, Stored> documents = documents();
            editors.created.forEach((id, revision) -> assertThat(documents.get(id))
                    .as(id)
                    .isNotNull()
                    .extracting(Stored::revision)
                    .isEqualTo(revision));
        }
    }

    @Test
    void rocksDbAndLuceneAreRebuiltFromTheLog() throws IOException {
        writeAHistory();
        Map<String, Stored> before = documents();
        JsonNode definition = rest.get(HOMES).expect(200).json();
        rest.put("/last/_doc/1", "{}").expect(201);

        kill();
        deleteFolder("rocksdb");
        deleteFolder("lucene");
        start();

        assertThat(documents()).hasSize(150).isEqualTo(before);
        assertThat(rest.get(HOMES).json()).isEqualTo(definition);
        assertThat(rest.get("/last/_count").at("/count").asInt()).isEqualTo(1);
        rest.put(HOMES + "/_doc/gone?version=6&version_type=external", "{}").expect(409);

        process.stop();
        try (Stream<Path> files = Files.walk(data.resolve("lucene"))) {
            Files.writeString(
                    files.filter(file -> file.getFileName().toString().startsWith("segments_"))
                            .sorted()
                            .findFirst()
                            .orElseThrow(),
                    "damaged");
        }
        kill();
        start();

        assertThat(documents()).isEqualTo(before);
    }

    @Test
    void halfARecordAtTheEndOfEachLogIsDroppedUnaided() throws IOException {
        writeAHistory();
        Map<String, Stored> before = documents();

        kill();
        try (Stream<Path> files = Files.walk(data.resolve("kafka"))) {
            List<Path> logs = files.filter(file ->
                            file.toString().endsWith(".log") && file.toFile().length() > 0)
                    .toList();
            assertThat(logs).anyMatch(log -> log.toString().contains("tidemark.commands"));
            for (Path log : logs) {
                Files.write(log, halfOfTheFirstBatch(log), APPEND);
            }
        }
        start();

        assertThat(documents()).isEqualTo(before);
        rest.put(HOMES + "/_doc/after", "{}").expect(201);
    }

    private void start() throws IOException {
        process = NodeProcess.start(data);
        rest = process.awaitReady();
    }

    private void deleteFolder(String name) throws IOException {
        MoreFiles.deleteRecursively(data.resolve(name), RecursiveDeleteOption.ALLOW_INSECURE);
    }

    /** Creates 200 documents, updates every second with a new field, and deletes every fourth. */
    private void writeAHistory() {
        StringBuilder bulk = new StringBuilder();
        for (int id = 0; id < 200; id++) {
            bulk.append("{'index': {'_id': '%d'}}\n{'title': '朝南两居', 'price': %d.50}\n".formatted(id, id));
            if (id % 2 == 0) {
                bulk.append("{'update': {'_id': '%d'}}\n{'doc': {'note%d': 'seen'}}\n".formatted(id, id % 10));
            }
            if (id % 4 == 0) {
                bulk.append("{'delete': {'_id': '%d'}}\n".formatted(id));
            }
        }
        assertThat(rest.post(HOMES + "/_bulk", bulk.toString()).at("/errors").asText())
                .isEqualTo("false");
        rest.delete(HOMES + "/_doc/gone?version=7&version_type=external").expect(404);
    }

    /** Every document that a search finds, having checked that a real-time read of each gives the same. */
    private Map<String, Stored> documents() {
        rest.post(HOMES + "/_refresh", "").expect(200);
        String everything = "{'size': 1000000, 'version': true, 'seq_no_primary_term': true}";
        Map<String, Stored> found =
                byId(rest.post(HOMES + "/_search", everything).expect(200).at("/hits/hits"));
        String ids = found.keySet().stream().collect(Collectors.joining("','", "{'ids': ['", "']}"));
        assertThat(byId(rest.post(HOMES + "/_mget", ids).expect(200).at("/docs")))
                .isEqualTo(found);
        return found;
    }

    private static Map<String, Stored> byId(JsonNode documents) {
        Map<String, Stored> byId = new TreeMap<>();
        for (JsonNode document : documents) {
            Stored twin = byId.put(
                    document.required("_id").asText(), new Stored(revisionOf(document), document.required("_source")));
            assertThat(twin).as("a second copy of a document").isNull();
        }
        return byId;
    }

    /** A Kafka batch starts with its offset in eight bytes, and the length of the rest in four. */
    private static byte[] halfOfTheFirstBatch(Path log) throws IOException {
        byte[] bytes = Files.readAllBytes(log);
        return Arrays.copyOf(bytes, (12 + ByteBuffer.wrap(bytes).getInt(8)) / 2);
    }
}
