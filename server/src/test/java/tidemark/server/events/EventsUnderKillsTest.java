package tidemark.server.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.io.IOException;
import java.io.Writer;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tidemark.core.json.Json;
import tidemark.server.NodeProcess;
import tidemark.server.OutsideKafka;
import tidemark.server.Rest;

/**
 * Kills nodes with kill -9 while two producers with different partitioners send events and a client resends bulks with
 * idempotency keys. It needs kcat.
 */
@Tag("slow")
class EventsUnderKillsTest {
    private static final int EVENTS_EACH = 100_000;
    private static final int KILLS = 5;
    private static final int COUNTERS = 100;
    private static final int BULK_ITEMS = 5_000;
    private static final Duration TIMEOUT = Duration.ofMinutes(10);

    @TempDir
    Path data;

    private final List<Callable<NodeProcess>> launchers = new ArrayList<>();
    private final List<NodeProcess> nodes = new ArrayList<>();
    private final List<Rest> restClients = new CopyOnWriteArrayList<>();

    @AfterEach
    void killAll() throws IOException {
        for (NodeProcess node : nodes) {
            node.close();
        }
    }

    @Test
    void inOneProcessWhoseBrokerDiesWithIt() throws Exception {
        int port = NodeProcess.freePort();
        addNode("--kafka-port=" + port);
        run("127.0.0.1:" + port);
    }

    @Test
    void inAClusterOfTwo() throws Exception {
        addNode("--kafka=" + OutsideKafka.address());
        addNode("--kafka=" + OutsideKafka.address());
        run(OutsideKafka.address());
    }

    private void run(String kafka) throws Exception {
        restClients
                .getFirst()
                .put("/counters", "{'settings': {'number_of_shards': 4}}")
                .expect(200);
        Process kcat = new ProcessBuilder(
                        "kcat",
                        "-P",
                        "-E",
                        "-b",
                        kafka,
                        "-t",
                        "kills.writes",
                        "-K",
                        "|",
                        "-X",
                        "enable.idempotence=true",
                        "-X",
                        "message.timeout.ms=0")
                .redirectErrorStream(true)
                .redirectOutput(data.resolve("kcat.log").toFile())
                .start();
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Integer> bulks =
                CompletableFuture.supplyAsync(() -> sendBulksUntil(done), Thread::startVirtualThread);
        Multiset<String> answered = HashMultiset.create();
        try (EventClient java = new EventClient(kafka, "kills")) {
            try (Writer toKcat = kcat.outputWriter()) {
                int share = EVENTS_EACH / KILLS;
                for (int kill = 0; kill < KILLS; kill++) {
                    for (int i = kill * share; i < (kill + 1) * share; i++) {
                        String id = "c" + i % COUNTERS;
                        java.send(id, event("java" + i, id));
                        toKcat.write(id + "|" + event("kcat" + i, id).replace('\'', '"') + "\n");
                    }
                    toKcat.flush();
                    // The kill comes while this share of the events is being applied.
                    int enough = 2 * kill * share + share / 2;
                    java.readUntil(() -> answered.size() >= enough, record -> answered.add(requestIdOf(record)));
                    System.out.printf(
                            "kill -9 with %d of %d events answered%n", answered.size(), 2 * (kill + 1) * share);
                    restart(kill % nodes.size());
                }
            }
            assertThat(kcat.waitFor(TIMEOUT.toSeconds(), TimeUnit.SECONDS)).isTrue();
            java.readUntil(
                    () -> answered.elementSet().size() == 2 * EVENTS_EACH, record -> answered.add(requestIdOf(record)));
            // A duplicate would come before the result of a later event of its partition.
            IntStream.range(0, COUNTERS).forEach(i -> java.send("c" + i, event("last" + i, "last")));
            java.readUntil(
                    () -> answered.elementSet().size() == 2 * EVENTS_EACH + COUNTERS,
                    record -> answered.add(requestIdOf(record)));
        } finally {
            done.set(true);
            kcat.destroyForcibly();
        }

        assertThat(answered.size()).isEqualTo(2 * EVENTS_EACH + COUNTERS);
        int bulksSent = bulks.get();
        System.out.printf("%d results; %d bulks with keys%n", answered.size(), bulksSent);
        for (int i = 0; i < COUNTERS; i++) {
            assertThat(counter("c" + i)).isEqualTo(2 * EVENTS_EACH / COUNTERS);
            assertThat(counter("b" + i)).isEqualTo(bulksSent * BULK_ITEMS / COUNTERS);
        }
    }

    private int sendBulksUntil(AtomicBoolean done) {
        String bulk = IntStream.range(0, BULK_ITEMS)
                .mapToObj(i -> "{'update': {'_id': 'b" + i % COUNTERS
                        + "'}}\n{'script': 'ctx._source.n++', 'upsert': {'n': 1}}\n")
                .collect(Collectors.joining())
                .replace('\'', '"');
        AtomicInteger turn = new AtomicInteger();
        int sent = 0;
        while (!done.get()) {
            String key = "bulk" + sent++;
            await().atMost(TIMEOUT).ignoreExceptions().until(() -> {
                Rest.Response answer = restClients
                        .get(turn.incrementAndGet() % restClients.size())
                        .send(
                                "POST",
                                "/counters/_bulk?filter_path=errors",
                                BodyPublishers.ofString(bulk),
                                "Idempotency-Key",
                                key);
                return answer.status() == 200 && !answer.at("/errors").asBoolean();
            });
        }
        return sent;
    }

    private void addNode(String kafkaFlag) throws Exception {
        String folder = "--data=" + data.resolve("node" + nodes.size());
        launchers.add(() -> new NodeProcess(
                Map.of(), "start", folder, "--http-port=0", "--redis-port=0", "--topic-prefix=kills", kafkaFlag));
        nodes.add(launchers.getLast().call());
        restClients.add(nodes.getLast().awaitReady());
    }

    private void restart(int node) throws Exception {
        nodes.get(node).close();
        nodes.set(node, launchers.get(node).call());
        restClients.set(node, nodes.get(node).awaitReady());
    }

    private int counter(String id) {
        return restClients
                .getFirst()
                .get("/counters/_doc/" + id)
                .expect(200)
                .at("/_source/n")
                .asInt();
    }

    private static String event(String requestId, String id) {
        return "{'request_id': '" + requestId + "', "
                + WriteEventsTest.increment("counters", id).substring(1);
    }

    private static String requestIdOf(ConsumerRecord<String, String> record) {
        JsonNode result = Json.parse(record.value());
        assertThat(result.get("status").asInt()).as(record.value()).isIn(200, 201);
        return result.get("request_id").asText();
    }
}
