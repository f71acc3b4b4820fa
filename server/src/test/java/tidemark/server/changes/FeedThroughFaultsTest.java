package tidemark.server.changes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tidemark.core.log.Topics;
import tidemark.server.NodeProcess;
import tidemark.server.Rest;
import tidemark.server.TestNode;

/** Two processes are killed in turn, under writes and remaps, while Kafka compacts behind a minute of history. */
@Tag("slow")
class FeedThroughFaultsTest {
    private static final Topics TOPICS = new Topics("faulty");
    private static final String INDEX = "/homes";
    private static final int KILLS = 6;
    private static final int IDS = 500;
    private static final Duration TIMEOUT = Duration.ofMinutes(5);

    @TempDir
    Path data;

    private final NodeProcess[] processes = new NodeProcess[2];
    private final AtomicReferenceArray<Rest> nodes = new AtomicReferenceArray<>(2);
    private final AtomicBoolean done = new AtomicBoolean();
    private final AtomicInteger acknowledged = new AtomicInteger();
    private final Cleaner cleaner = new Cleaner(TestNode.kafkaAddress(), TOPICS);

    @AfterEach
    void killAll() throws IOException {
        for (NodeProcess process : processes) {
            if (process != null) {
                process.close();
            }
        }
    }

    @Test
    void followersAndTheTopicGetEveryChangeOnce() throws Exception {
        start(0);
        start(1);
        cleaner.hurry();
        nodes.get(0)
                .put(INDEX, "{'settings': {'number_of_shards': 2, 'gc_deletes': '1s', 'changes.publish': true}}")
                .expect(200);
        cleaner.set(new ConfigResource(ConfigResource.Type.TOPIC, TOPICS.changes()), "retention.ms", "-1");
        Follower early = new Follower(INDEX).catchUp(nodes.get(0), 1);
        Follower late = new Follower(INDEX);

        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<?>> clients = new ArrayList<>();
            try {
                IntStream.range(0, 4).forEach(seed -> clients.add(threads.submit(() -> repeat(seed, this::write))));
                clients.add(threads.submit(() -> repeat(4, (node, random) -> early.step(node, "wait=1s"))));
                for (int kill = 0; kill < KILLS; kill++) {
                    killDuringARemap(kill % 2, kill % 2 == 0 ? "keyword" : "long");
                }
                await().atMost(TIMEOUT).until(() -> cleaner.traces().size() < acknowledged.get());
                clients.add(threads.submit(() -> repeat(5, (node, random) -> late.step(node, "size=100&wait=1s"))));
                killDuringARemap(0, "double");
            } finally {
                done.set(true);
            }
            for (Future<?> client : clients) {
                client.get();
            }
        }

        Map<String, JsonNode> stored = Follower.searched(nodes.get(0), INDEX);
        assertThat(Follower.searched(nodes.get(1), INDEX)).isEqualTo(stored);
        assertThat(early.catchUp(nodes.get(0), 1000).copy).isNotEmpty().isEqualTo(stored);
        assertThat(late.catchUp(nodes.get(1), 1000).copy).isEqualTo(stored);
        assertThat(early.changes)
                .hasSizeGreaterThanOrEqualTo(acknowledged.get())
                .hasSizeGreaterThan(late.changes.size());
        assertThat(byId(WholeTopic.changesOf("homes", cleaner.kafka(), TOPICS))).isEqualTo(byId(early.changes));
        System.out.printf(
                "%d writes acknowledged; %d changes followed throughout, %d after compaction; %d documents%n",
                acknowledged.get(), early.changes.size(), late.changes.size(), stored.size());
    }

    private void killDuringARemap(int victim, String type) throws IOException {
        awaitWrites();
        String remap = "{'mappings': {'properties': {'n': {'type': '" + type + "'}}}}";
        nodes.get(victim)
                .post(INDEX + "/_remap?wait_for_completion=false", remap)
                .expect(200);
        processes[victim].close();
        Rest survivor = nodes.get(1 - victim);
        await().atMost(TIMEOUT)
                .until(() ->
                        survivor.get(INDEX + "/_remap").at("/state").asText().equals("completed"));
        awaitWrites();
        start(victim);
        awaitWrites();
    }

    private void awaitWrites() {
        int wanted = acknowledged.get() + 200;
        await().atMost(TIMEOUT).until(() -> acknowledged.get() > wanted);
    }

    private void write(Rest node, Random random) {
        String path = INDEX + "/_doc/" + random.nextInt(IDS);
        Rest.Response answer =
                random.nextInt(3) == 0 ? node.delete(path) : node.put(path, "{'n': " + random.nextInt() + "}");
        if (answer.json().has("_seq_no")) {
            acknowledged.incrementAndGet();
        }
    }

    /** Each request goes to either node, which may be dead or starting. Any other refusal fails the test. */
    private void repeat(int seed, BiConsumer<Rest, Random> request) {
        Random random = new Random(seed);
        while (!done.get()) {
            try {
                request.accept(nodes.get(random.nextInt(nodes.length())), random);
            } catch (UncheckedIOException | Follower.Unavailable e) {
                // The next try may find the other node.
            }
        }
    }

    private void start(int node) throws IOException {
        String flags =
                "start --http-port=0 --redis-port=0 --partitions=2 --history=1m --topic-prefix=%s --kafka=%s --replica-set=set%d --data=%s"
                        .formatted(TOPICS.prefix(), cleaner.kafka(), node, data.resolve("node" + node));
        processes[node] = new NodeProcess(Map.of(), flags.split(" "));
        nodes.set(node, processes[node].awaitReady());
    }

    private static Map<String, List<JsonNode>> byId(List<JsonNode> changes) {
        return changes.stream()
                .map(change -> ((ObjectNode) change).<JsonNode>without("_index"))
                .collect(Collectors.groupingBy(change -> change.get("_id").asText()));
    }
}
