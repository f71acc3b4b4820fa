package tidemark.server.events;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.math.Quantiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tidemark.server.NodeProcess;
import tidemark.server.Rest;

/** Prints the figures of docs/guides/events.md. It asserts only that every write went through. */
@Tag("slow")
class EventRateTest {
    private static final int WARM_UP = 20_000;
    private static final int DOCUMENTS = 100_000;
    private static final int BACKLOG = 1_000_000;
    private static final int BULK_ITEMS = 1_000;
    private static final int BULK_CLIENTS = 4;

    @TempDir
    Path data;

    @Test
    void eventsBesideBulksAndSingleWritesBesideABacklog() throws Exception {
        int port = NodeProcess.freePort();
        try (NodeProcess node = new NodeProcess(
                Map.of(), "start", "--data=" + data, "--http-port=0", "--redis-port=0", "--kafka-port=" + port)) {
            Rest rest = node.awaitReady();
            try (EventClient client = new EventClient("127.0.0.1:" + port, "tidemark")) {
                for (int round = 0; round < 3; round++) {
                    int count = round == 0 ? WARM_UP : DOCUMENTS;
                    String bulks = rate(node, "bulks" + round, count, index -> sendBulks(rest, index, count));
                    String events = rate(
                            node,
                            "events" + round,
                            count,
                            index -> sendEvents(client, index, count).join());
                    System.out.printf("%d documents: _bulk %s, events %s%n", count, bulks, events);
                }
                create(rest, "backlog");
                Stopwatch took = Stopwatch.createStarted();
                double[] millis = singleWritesDuring(rest, sendEvents(client, "backlog", BACKLOG));
                System.out.printf(
                        "%d events in %d s, beside %d single writes; their ms by percentile: %s%n",
                        BACKLOG,
                        took.elapsed().toSeconds(),
                        millis.length,
                        Quantiles.percentiles().indexes(50, 99, 100).compute(millis));
            }
        }
    }

    /** The refresh afterwards keeps one run's indexing out of the next. */
    private static String rate(NodeProcess node, String index, int count, Consumer<String> send) {
        Rest rest = node.awaitReady();
        create(rest, index);
        Duration cpuBefore = node.cpuTime();
        Stopwatch took = Stopwatch.createStarted();
        send.accept(index);
        long rate = 1_000L * count / took.elapsed().toMillis();
        rest.post("/" + index + "/_refresh", "").expect(200);
        assertThat(rest.get("/" + index + "/_count").at("/count").asInt()).isEqualTo(count);
        return rate + "/s (" + node.cpuTime().minus(cpuBefore).dividedBy(count).toNanos() / 1_000
                + " us of the node's CPU each)";
    }

    private static void create(Rest rest, String index) {
        rest.put("/" + index, "{'settings': {'number_of_shards': 4}}").expect(200);
    }

    private static void sendBulks(Rest rest, String index, int count) {
        try (ExecutorService clients = Executors.newFixedThreadPool(BULK_CLIENTS)) {
            for (int first = 0; first < count; first += BULK_ITEMS) {
                IntStream ids = IntStream.range(first, first + BULK_ITEMS);
                clients.execute(() -> rest.post(
                                "/" + index + "/_bulk",
                                ids.mapToObj(id -> "{'index': {'_id': '" + id + "'}}\n" + document(id) + "\n")
                                        .collect(Collectors.joining()))
                        .expect(200));
            }
        }
    }

    /** The producer runs far ahead of the node, and the future ends with the last result. */
    private static CompletableFuture<Void> sendEvents(EventClient client, String index, int count) {
        Thread.ofPlatform()
                .start(() -> IntStream.range(0, count)
                        .forEach(id -> client.send(
                                "" + id,
                                "{'index': {'_index': '" + index + "', '_id': '" + id + "', 'document': " + document(id)
                                        + "}}")));
        return CompletableFuture.runAsync(
                () -> client.read(count, result -> {
                    if (!result.value().contains("\"status\":201")) {
                        throw new AssertionError(result.value());
                    }
                }),
                Thread::startVirtualThread);
    }

    private static double[] singleWritesDuring(Rest rest, CompletableFuture<Void> events) {
        DoubleStream.Builder millis = DoubleStream.builder();
        while (!events.isDone()) {
            Stopwatch took = Stopwatch.createStarted();
            rest.post("/backlog/_doc", document(0)).expect(201);
            millis.add((double) took.elapsed().toMillis());
        }
        events.join();
        return millis.build().toArray();
    }

    private static String document(int id) {
        return "{'title': 'Bright flat number " + id + " with a balcony, near the park and the station', 'district': 'd"
                + id % 16 + "', 'price': " + id % 900 + ", 'area': 84.5, 'rooms': " + id % 5
                + ", 'listed': '2025-03-01'}";
    }
}
