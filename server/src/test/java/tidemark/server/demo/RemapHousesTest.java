package tidemark.server.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static tidemark.server.Rest.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tidemark.cli.demo.SampleListings;
import tidemark.core.cluster.Role;
import tidemark.server.Rest;
import tidemark.server.TestNode;
import tidemark.server.node.Node;
import tidemark.server.node.NodeSettings;
import tidemark.server.startup.StartupException;

/** Remaps the demo's listings in a cluster with two replica sets. */
class RemapHousesTest {
    private static final String TO_CHINESE =
            "{'mappings': {'properties': {'title': {'type': 'text', 'analyzer': 'chinese'}}}}";
    private static final String ROOMS_AS_BYTE = "{'mappings': {'properties': {'rooms': {'type': 'byte'}}}}";
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    /** This text is in traditional characters, which only the analyzer {@code chinese} finds in the listings. */
    private static final String NEAR_THE_METRO = "{'query': {'match_phrase': {'title': '近地鐵'}}}";

    @TempDir
    Path data;

    private final Map<String, Node> nodes = new LinkedHashMap<>();
    private final AtomicIntegerArray views = new AtomicIntegerArray(SampleListings.COUNT);
    private final AtomicInteger rounds = new AtomicInteger();
    private Rest rest;

    @AfterEach
    void stopAll() throws IOException {
        for (String name : List.copyOf(nodes.keySet())) {
            stop(name);
        }
    }

    @Test
    void noRequestFailsAndNoUpdateIsLostAndARestartIsSurvived() throws Exception {
        rest = new Rest(start("store", Role.API, Role.STORE).url());
        start("a", Role.INDEXER);
        start("b", Role.INDEXER);
        loadHouses();
        assertThat(count(NEAR_THE_METRO)).isZero();

        remapUnderLoad();
        for (String copy : List.of("a", "b")) {
            assertExact("?preference=_only_nodes:node-" + nodes.get(copy).url().getPort());
        }

        stop("a");
        stop("b");
        startARemapThatNoIndexerCanFinish();
        stop("store");
        rest = new Rest(start("store", Role.API, Role.STORE).url());
        start("a", Role.INDEXER);
        rest.post("/houses/_remap", ROOMS_AS_BYTE).expect(200);
        assertThat(rest.get("/houses/_mapping").at("/houses/mappings/properties/rooms"))
                .isEqualTo(json("{'type': 'byte'}"));

        stop("a");
        start("b", Role.INDEXER);
        assertExact("");
    }

    private void loadHouses() {
        rest.get("/_cluster/health?wait_for_status=green&wait_for_nodes=3&timeout=2m")
                .expect(200);
        rest.put("/houses", "{'settings': {'number_of_shards': 3}}").expect(200);
        List<ObjectNode> listings = SampleListings.all();
        String bulk = IntStream.range(0, listings.size())
                .mapToObj(id ->
                        "{'index': {'_id': '" + id + "'}}\n" + listings.get(id).put("views", 0) + "\n")
                .collect(Collectors.joining());
        assertThat(rest.post("/houses/_bulk?refresh", bulk).at("/errors").asBoolean(true))
                .isFalse();
    }

    private void remapUnderLoad() throws Exception {
        AtomicBoolean done = new AtomicBoolean();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<?>> clients = IntStream.range(0, 4)
                    .<Future<?>>mapToObj(seed -> threads.submit(() -> updateAndSearch(new Random(seed), done)))
                    .toList();
            try {
                awaitRounds(clients);
                rest.post("/houses/_remap", TO_CHINESE).expect(200);
                awaitRounds(clients);
            } finally {
                done.set(true);
            }
            for (Future<?> client : clients) {
                client.get();
            }
        }
    }

    /**
     * The search matches under either mapping, but finds nothing if one mapping is used with an index built under the
     * other.
     */
    private void updateAndSearch(Random random, AtomicBoolean done) {
        while (!done.get()) {
            int id = random.nextInt(SampleListings.COUNT);
            String title = rest.post("/houses/_update/" + id + "?_source=title", "{'script': 'ctx._source.views++'}")
                    .expect(200)
                    .at("/get/_source/title")
                    .asText();
            views.incrementAndGet(id);
            assertThat(count(
                            "{'query': {'bool': {'filter': [{'ids': {'values': ['%d']}}, {'match_phrase': {'title': '%s'}}]}}}"
                                    .formatted(id, title)))
                    .isEqualTo(1);
            rounds.incrementAndGet();
        }
    }

    private void awaitRounds(List<Future<?>> clients) {
        int wanted = rounds.get() + 20;
        await().atMost(TIMEOUT)
                .until(() -> rounds.get() > wanted || clients.stream().anyMatch(Future::isDone));
    }

    private void startARemapThatNoIndexerCanFinish() {
        rest.post("/houses/_remap?wait_for_completion=false", "{}").expect(200);
        rest.post("/houses/_remap", ROOMS_AS_BYTE).expect(400);
        rest.delete("/houses/_remap").expect(200);
        assertThat(rest.get("/houses/_remap").at("/error/type").asText()).isEqualTo("task_cancelled_exception");

        rest.post("/houses/_remap?wait_for_completion=false", ROOMS_AS_BYTE).expect(200);
        rest.put("/houses/_doc/palace", "{'rooms': 9999}").expect(400);
        rest.put("/houses/_doc/palace", "{'rooms': 9999, 'new': 1}").expect(400);
        rest.post("/houses/_update/1", "{'script': 'ctx._source.rooms = 9999'}").expect(400);
        rest.post("/houses/_update/1", "{'script': 'ctx._source.views++; ctx._source.sold = true'}")
                .expect(200);
        views.incrementAndGet(1);
    }

    private void assertExact(String params) {
        rest.post("/houses/_refresh", "").expect(200);
        JsonNode hits = rest.post("/houses/_search" + params, "{'size': 10000, '_source': 'views'}")
                .expect(200)
                .at("/hits/hits");
        assertThat(hits)
                .hasSize(SampleListings.COUNT)
                .allSatisfy(hit -> assertThat(hit.at("/_source/views").asInt())
                        .isEqualTo(views.get(hit.get("_id").asInt())));
        assertThat(rest.post("/houses/_count" + params, NEAR_THE_METRO)
                        .at("/count")
                        .asLong())
                .isPositive()
                .isEqualTo(SampleListings.all().stream()
                        .filter(listing -> listing.get("title").asText().contains("近地铁"))
                        .count());
    }

    private int count(String search) {
        return rest.post("/houses/_count", search).expect(200).at("/count").asInt();
    }

    @CanIgnoreReturnValue
    private Node start(String name, Role... roles) throws StartupException {
        NodeSettings.Kafka kafka = new NodeSettings.Kafka.Existing(TestNode.kafkaAddress());
        Node node = Node.start(TestNode.settings(data.resolve(name), kafka, "remap", 2, name, roles));
        nodes.put(name, node);
        return node;
    }

    private void stop(String name) throws IOException {
        nodes.remove(name).close();
    }
}
