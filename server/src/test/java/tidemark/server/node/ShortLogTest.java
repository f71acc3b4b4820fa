package tidemark.server.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import redis.clients.jedis.Jedis;
import tidemark.core.log.ChangelogFormat;
import tidemark.core.log.DocumentKey;
import tidemark.server.NodeProcess;
import tidemark.server.Rest;
import tidemark.server.TestNode;
import tidemark.server.changes.WholeTopic;
import tidemark.server.startup.StartupException;

/** Cuts the tails off a partition's topics, as a power cut does where a disk or a broker has not really synced. */
@Timeout(120)
class ShortLogTest {
    private static final String COMMANDS = "tidemark.commands-0";
    private static final String DOCUMENTS = "tidemark-documents-changelog-0";
    private static final String INTERNAL = "tidemark-internal-changelog-0";

    /** The length of each topic after the first half of the writes. */
    private static final Map<String, Long> HALFWAY = new HashMap<>();

    @TempDir
    static Path whole;

    private Path data;

    @BeforeAll
    static void writeALogInTwoHalves() throws Exception {
        try (Node node = start(whole, "")) {
            Rest rest = new Rest(node.url());
            rest.put("/homes/_doc/kept", "{'price': 1}").expect(201);
            rest.put("/homes/_doc/sold", "{'price': 2}").expect(201);
            // A flush waits for the commit of the changelogs.
            rest.post("/homes/_flush", "").expect(200);
            for (String topic : List.of(COMMANDS, DOCUMENTS, INTERNAL)) {
                HALFWAY.put(topic, Files.size(KafkaFiles.segment(whole, topic)));
            }
            rest.post("/homes/_update/kept", "{'script': 'ctx._source.price += 10'}")
                    .expect(200);
            rest.delete("/homes/_doc/sold").expect(200);
            rest.put("/later/_doc/1", "{}").expect(201);
            try (Jedis redis = new Jedis(node.redisUrl().orElseThrow(), 60_000)) {
                redis.incr("visits");
            }
        }
    }

    @BeforeEach
    void copyTheLog(@TempDir Path folder) throws IOException {
        data = folder.resolve("data");
        KafkaFiles.copy(whole, data);
    }

    static Stream<List<String>> aShortChangelogIsMadeWholeFromTheCommands() {
        return Stream.of(List.of(DOCUMENTS), List.of(INTERNAL, DOCUMENTS));
    }

    @ParameterizedTest
    @MethodSource
    void aShortChangelogIsMadeWholeFromTheCommands(List<String> shortTopics) throws Exception {
        for (String topic : shortTopics) {
            cut(topic);
        }

        try (Node node = start(data, "")) {
            assertHasEveryWrite(node);
        }
    }

    @Test
    void theRepairReachesTheLogEvenIfThisNodesStoreHadItAll() throws Exception {
        cut(INTERNAL);

        start(data, "").close();
        KafkaFiles.delete(data.resolve("rocksdb"));

        try (Node node = start(data, "")) {
            assertHasEveryWrite(node);
        }
    }

    @Test
    void lostCommandsStopEveryStartUntilTheLossIsAccepted() throws Exception {
        cut(COMMANDS);

        for (int start = 0; start < 2; start++) {
            assertThatThrownBy(() -> start(data, "").close())
                    .hasMessageContaining(COMMANDS + " has lost its commands from offset")
                    .hasMessageContaining("--accept-data-loss");
        }
        try (Node node = start(data, "--accept-data-loss")) {
            assertHasEveryWrite(node);
        }
    }

    @Test
    void aChangelogWhoseCommandsAreLostTooStopsTheStartAndIsNamed() throws Exception {
        cut(COMMANDS);
        cut(INTERNAL);

        assertThatThrownBy(() -> start(data, "").close())
                .hasMessageContainingAll(INTERNAL, COMMANDS, "restore a backup");
    }

    @Test
    @Tag("slow")
    void anOwnerThatOutlivesTheBrokersLossRepairsItBeforeItWritesOn(@TempDir Path folder) throws Exception {
        String broker = "--kafka-port=" + NodeProcess.freePort();
        Path brokerData = folder.resolve("broker");
        String changelog = "outside-documents-changelog-0";
        Node host = start(brokerData, broker);
        String outside = "--topic-prefix=outside --kafka=" + host.kafkaAddress();
        try (Node owner = start(folder.resolve("owner"), outside)) {
            Rest rest = new Rest(owner.url());
            rest.put("/homes/_doc/1?refresh=true", "{}").expect(201);
            long length = Files.size(KafkaFiles.segment(brokerData, changelog));
            rest.put("/homes/_doc/2?refresh=true", "{}").expect(201);

            host.close();
            KafkaFiles.truncate(brokerData, changelog, length);
            host = start(brokerData, broker);

            rest.put("/homes/_doc/3", "{}").expect(201);
            List<String> logged =
                    await().atMost(Duration.ofSeconds(90)).until(() -> loggedIds(owner), ids -> ids.contains("3"));
            assertThat(logged).containsExactly("1", "2", "3");
        } finally {
            host.close();
        }
    }

    @Test
    @Tag("slow")
    @Timeout(240)
    void commandsThatAnOutsideBrokerHasLostStopTheStartUntilTheLossIsAccepted(@TempDir Path folder) throws Exception {
        String broker = "--kafka-port=" + NodeProcess.freePort();
        Path brokerData = folder.resolve("broker");
        Path ownerData = folder.resolve("owner");
        String commands = "outside.commands-0";
        String outside;
        long length;
        try (Node host = start(brokerData, broker)) {
            outside = "--topic-prefix=outside --kafka=" + host.kafkaAddress();
            try (Node owner = start(ownerData, outside)) {
                Rest rest = new Rest(owner.url());
                rest.put("/homes/_doc/1", "{'price': 1}").expect(201);
                length = Files.size(KafkaFiles.segment(brokerData, commands));
                rest.post("/homes/_update/1", "{'script': 'ctx._source.price += 10'}")
                        .expect(200);
            }
        }
        KafkaFiles.truncate(brokerData, commands, length);

        try (Node host = start(brokerData, broker)) {
            assertThatThrownBy(() -> start(ownerData, outside).close())
                    .hasMessageContainingAll(commands + " has lost its commands from offset", "--accept-data-loss");

            try (Node owner = start(ownerData, outside + " --accept-data-loss")) {
                new Rest(owner.url()).put("/homes/_doc/2", "{'price': 12}").expect(201);
            }
            // The gap has been filled, so the flag is not needed again.
            try (Node owner = start(ownerData, outside)) {
                Rest rest = new Rest(owner.url());
                rest.post("/homes/_refresh", "").expect(200);
                assertThat(rest.get("/homes/_search?sort=price").json().findValuesAsText("price"))
                        .containsExactly("11", "12");
            }
            assertThat(host.failure()).isNotDone();
        }
    }

    @Test
    @Tag("slow")
    void anOwnerThatOutlivesTheLossOfItsCommandsStops(@TempDir Path folder) throws Exception {
        String broker = "--kafka-port=" + NodeProcess.freePort();
        Path brokerData = folder.resolve("broker");
        String commands = "outside.commands-0";
        Node host = start(brokerData, broker);
        try (Node owner = start(folder.resolve("owner"), "--topic-prefix=outside --kafka=" + host.kafkaAddress())) {
            Rest rest = new Rest(owner.url());
            rest.put("/homes/_doc/1", "{}").expect(201);
            long length = Files.size(KafkaFiles.segment(brokerData, commands));
            rest.put("/homes/_doc/2", "{}").expect(201);
            await().until(() -> loggedIds(owner).contains("2"));

            host.close();
            KafkaFiles.truncate(brokerData, commands, length);
            host = start(brokerData, broker);

            CompletableFuture<Rest.Response> write =
                    CompletableFuture.supplyAsync(() -> rest.put("/homes/_doc/3", "{}"));
            assertThat(Node.summary(owner.failure().get(90, TimeUnit.SECONDS)))
                    .contains(commands + " has lost its commands from offset", "--accept-data-loss");
            assertThat(write.thenApply(Rest.Response::status)
                            .exceptionally(noReply -> 0)
                            .getNow(0))
                    .isNotEqualTo(201);
        } finally {
            host.close();
        }
    }

    private static List<String> loggedIds(Node owner) {
        return WholeTopic.read(owner.kafkaAddress(), "outside-documents-changelog").stream()
                .map(record -> ChangelogFormat.decodeKey(record.key()))
                .flatMap(key -> key instanceof DocumentKey document ? Stream.of(document.id()) : Stream.empty())
                .toList();
    }

    /** Ten bytes of the next batch stay, so that its record is torn too. */
    private void cut(String topic) throws IOException {
        KafkaFiles.truncate(data, topic, HALFWAY.get(topic) + 10);
    }

    private static void assertHasEveryWrite(Node node) {
        Rest rest = new Rest(node.url());
        assertThat(rest.get("/homes/_doc/kept").at("/_source/price").asInt()).isEqualTo(11);
        rest.get("/homes/_doc/sold").expect(404);
        rest.get("/later/_doc/1").expect(200);
        try (Jedis redis = new Jedis(node.redisUrl().orElseThrow(), 60_000)) {
            assertThat(redis.get("visits")).isEqualTo("1");
        }
        assertThat(rest.put("/homes/_doc/new?refresh=true", "{'price': 12}")
                        .at("/_seq_no")
                        .asInt())
                .isEqualTo(4);
        assertThat(rest.get("/homes/_search?sort=price").json().findValuesAsText("price"))
                .containsExactly("11", "12");
    }

    private static Node start(Path data, String flag) throws StartupException {
        return Node.start(TestNode.settingsOf(("--http-port=0 --redis-port=0 --partitions=1 --data=" + data + " "
                        + (flag.contains("--kafka") ? "" : "--kafka-port=0 ") + flag)
                .strip()));
    }
}
