package tidemark.server.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import tidemark.core.write.Revision;
import tidemark.server.Rest;
import tidemark.server.Rest.Response;

/**
 * Sixteen clients that add to one counter by read, modify and conditional write, and each create a document of their
 * own between tries. They check every answer as it comes, and carry on with whichever node is up.
 */
final class Editors implements AutoCloseable {
    private static final int CLIENTS = 16;

    final Map<String, Revision> created = new ConcurrentHashMap<>();
    final Set<Long> acknowledgedVersions = ConcurrentHashMap.newKeySet();
    final AtomicInteger unknownIncrements = new AtomicInteger();

    private final String index;
    private final Map<Long, Revision> counterHistory = new ConcurrentHashMap<>();
    private final AtomicLong newestSeen = new AtomicLong();
    private final AtomicInteger ids = new AtomicInteger();
    private final ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    private final List<CompletableFuture<Void>> clients;
    private volatile Rest rest;
    private volatile boolean done;

    Editors(Rest first, String index) {
        this.rest = first;
        this.index = index;
        first.put(index + "/_doc/counter", "{'n': 1}").expect(201);
        clients = IntStream.range(0, CLIENTS)
                .mapToObj(client -> CompletableFuture.runAsync(this::work, threads))
                .toList();
    }

    static Revision revisionOf(JsonNode answer) {
        return new Revision(
                answer.required("_version").asLong(),
                answer.required("_seq_no").asLong(),
                answer.required("_primary_term").asLong());
    }

    void moveTo(Rest restarted) {
        rest = restarted;
    }

    void awaitIncrements(int more) {
        int wanted = acknowledgedVersions.size() + more;
        await().atMost(Duration.ofMinutes(2))
                .until(() -> acknowledgedVersions.size() >= wanted
                        || clients.stream().anyMatch(CompletableFuture::isDone));
    }

    /** Reads the counter, which must be no older than any state that was seen before the read began. */
    Revision readCounter(Rest node) {
        long floor = newestSeen.get();
        JsonNode answer = node.get(index + "/_doc/counter").expect(200).json();
        Revision revision = revisionOf(answer);
        assertThat(revision.version()).as("a read must not be stale").isGreaterThanOrEqualTo(floor);
        assertThat(answer.at("/_source/n").asLong()).as("no update is lost").isEqualTo(revision.version());
        observe(revision);
        return revision;
    }

    /** Stops the clients, and fails if any of them met a wrong answer. */
    void finish() throws ExecutionException, InterruptedException {
        done = true;
        for (CompletableFuture<Void> client : clients) {
            client.get();
        }
    }

    @Override
    public void close() {
        done = true;
        threads.close();
    }

    private void work() {
        while (!done) {
            Rest node = rest;
            try {
                increment(node);
                String id = "d" + ids.incrementAndGet();
                created.put(
                        id,
                        revisionOf(node.put(index + "/_create/" + id, "{'n': 0}")
                                .expect(201)
                                .json()));
            } catch (UncheckedIOException nodeIsDown) {
                await().atMost(Duration.ofMinutes(4)).until(() -> done || !rest.equals(node));
            }
        }
    }

    private void increment(Rest node) {
        Revision seen = readCounter(node);
        unknownIncrements.incrementAndGet();
        Response answer = node.put(
                index + "/_doc/counter?if_seq_no=" + seen.seqNo() + "&if_primary_term=" + seen.primaryTerm(),
                "{'n': " + (seen.version() + 1) + "}");
        unknownIncrements.decrementAndGet();
        if (answer.status() != 409) {
            Revision written = revisionOf(answer.expect(200).json());
            assertThat(acknowledgedVersions.add(written.version()))
                    .as("a version is given out once")
                    .isTrue();
            observe(written);
        }
    }

    private void observe(Revision revision) {
        assertThat(counterHistory.computeIfAbsent(revision.version(), version -> revision))
                .as("a version keeps its sequence number and term")
                .isEqualTo(revision);
        newestSeen.accumulateAndGet(revision.version(), Math::max);
    }
}
