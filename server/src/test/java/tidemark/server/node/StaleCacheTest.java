package tidemark.server.node;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Streams;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;
import tidemark.core.cluster.Role;
import tidemark.core.log.Topics;
import tidemark.server.NodeProcess;
import tidemark.server.Rest;
import tidemark.server.TestNode;
import tidemark.server.disk.DataFolder;
import tidemark.server.startup.StartupException;

/** After kill -9, RocksDB and Lucene hold what they last flushed, which may be far behind the changelogs. */
class StaleCacheTest {
    private static final Topics TOPICS = new Topics("tidemark");
    private static final List<String> CACHES = List.of("rocksdb", "lucene");
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    @TempDir
    Path data;

    @Test
    void whatWasDeletedStaysDeletedThoughCompactionHasDroppedEveryTrace(@TempDir Path lastFlushed) throws Exception {
        try (Node node = start()) {
            Rest rest = new Rest(node.url());
            rest.put("/homes", "{'settings': {'gc_deletes': '0s'}}").expect(200);
            rest.put("/homes/_doc/kept", "{}").expect(201);
            rest.put("/homes/_doc/doomed", "{}").expect(201);
            rest.put("/doomed", "{}").expect(200);
        }
        for (String cache : CACHES) {
            KafkaFiles.copy(data.resolve(cache), lastFlushed.resolve(cache));
        }
        try (Node node = start();
                Jedis redis = new Jedis(node.redisUrl().orElseThrow(), 60_000)) {
            Rest rest = new Rest(node.url());
            rest.delete("/homes/_doc/doomed").expect(200);
            rest.delete("/doomed").expect(200);
            compactAtOnce(node);
            await().atMost(TIMEOUT).pollInterval(Duration.ofMillis(200)).until(() -> {
                // Only a write closes a segment, and only a closed segment is compacted.
                redis.incr("noise");
                return !changelogsMention("doomed");
            });
        }
        for (String cache : CACHES) {
            KafkaFiles.delete(data.resolve(cache));
            KafkaFiles.copy(lastFlushed.resolve(cache), data.resolve(cache));
        }

        try (Node node = start()) {
            Rest rest = new Rest(node.url());
            rest.get("/homes/_doc/doomed").expect(404);
            rest.get("/doomed").expect(404);
            rest.get("/homes/_doc/kept").expect(200);
            assertThat(rest.get("/homes/_search").json().findValuesAsText("_id"))
                    .containsExactly("kept");
        }
    }

    @Test
    @Tag("slow")
    void aNodeThatWasNeverStoppedCleanlyResumesItsStores() throws IOException {
        try (NodeProcess process = NodeProcess.start(data)) {
            process.awaitReady().put("/homes/_doc/1", "{}").expect(201);
            await().atMost(Duration.ofSeconds(30)).ignoreExceptions().until(() -> flushedStores() == 8);
            // A flush names its files in the manifest a moment after it has written them.
            await().during(Duration.ofSeconds(1)).until(() -> flushedStores() == 8);
        }

        try (NodeProcess process = NodeProcess.start(data)) {
            process.awaitReady().get("/homes/_doc/1").expect(200);
        }
        assertThat(DataFolder.logFile(data))
                .content()
                .doesNotContain("did not find checkpoint offsets", "Rebuilding the store");
    }

    private long flushedStores() throws IOException {
        try (Stream<Path> files = Files.walk(data.resolve("rocksdb"))) {
            return files.filter(file -> file.toString().endsWith(".sst"))
                    .map(Path::getParent)
                    .distinct()
                    .count();
        }
    }

    /** This simulates the passing of weeks. */
    private static void compactAtOnce(Node node) throws Exception {
        List<AlterConfigOp> eager = List.of(
                set("min.compaction.lag.ms", "0"),
                set("delete.retention.ms", "0"),
                set("segment.ms", "100"),
                set("min.cleanable.dirty.ratio", "0"));
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", node.kafkaAddress()))) {
            admin.incrementalAlterConfigs(Map.of(
                            new ConfigResource(ConfigResource.Type.BROKER, ""),
                            List.of(set("log.cleaner.backoff.ms", "100")),
                            new ConfigResource(ConfigResource.Type.TOPIC, TOPICS.documents()),
                            eager,
                            new ConfigResource(ConfigResource.Type.TOPIC, TOPICS.internal()),
                            eager))
                    .all()
                    .get();
        }
    }

    private static AlterConfigOp set(String name, String value) {
        return new AlterConfigOp(new ConfigEntry(name, value), AlterConfigOp.OpType.SET);
    }

    private boolean changelogsMention(String word) throws IOException {
        for (String topic : List.of(TOPICS.documents(), TOPICS.internal())) {
            for (Path file : MoreFiles.listFiles(data.resolve("kafka").resolve(topic + "-0"))) {
                try {
                    if (file.toString().endsWith(".log") && mentions(file, word)) {
                        return true;
                    }
                } catch (NoSuchFileException beingCompacted) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean mentions(Path segment, String word) throws IOException {
        return KafkaFiles.batches(segment).stream()
                .flatMap(Streams::stream)
                .flatMap(record -> Stream.of(record.key(), record.value()))
                .anyMatch(bytes ->
                        bytes != null && ISO_8859_1.decode(bytes).toString().contains(word));
    }

    private Node start() throws StartupException {
        return Node.start(
                TestNode.settings(data, new NodeSettings.Kafka.Embedded(0), TOPICS.prefix(), 1, "main", Role.values()));
    }
}
