package tidemark.server.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.server.faults.Operation.ABSENT;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import tidemark.server.faults.Operation.Step;

/**
 * Users who fight over a few documents with create, compare-and-set, delete, get and search. Each document's history must
 * be linearizable. A search after a refresh counts as a read. A refused write is left out of the history, so that any
 * trace of it has no explanation.
 */
final class Registers implements Workload {
    static final String NOT_LINEARIZABLE = "is not linearizable";

    private static final String INDEX = "/registers";
    private static final int DOCUMENTS_AT_ONCE = 8;
    /** Documents are replaced in turn, which keeps each history short enough to search. */
    private static final int USES_PER_NEW_DOCUMENT = 100;

    private final Path historyFolder;
    private final AtomicInteger uses = new AtomicInteger();
    private final AtomicLong lastValue = new AtomicLong(ABSENT);
    private final Map<String, Queue<Operation>> histories = new ConcurrentHashMap<>();
    private final Map<String, Long> lastSeen = new ConcurrentHashMap<>();
    private final Map<Long, Set<Revision>> revisions = new ConcurrentHashMap<>();

    Registers(Path historyFolder) {
        this.historyFolder = historyFolder;
    }

    @Override
    public void prepare(Client client) {
        String body = "{'settings': {'number_of_shards': 4}, 'mappings': {'properties': {'value': {'type': 'long'}}}}";
        assertThat(client.send("PUT", INDEX, body)).matches(Reply::isSuccess);
    }

    @Override
    public List<Activity> activities() {
        Activity write = (client, random) -> write(client, pick(random), random.nextInt(4) == 0);
        return List.of(
                write,
                write,
                (client, random) -> get(client, pick(random), false),
                (client, random) -> search(client, pick(random)));
    }

    @Override
    public void check(List<Client> clients, Report report) {
        histories.forEach((id, history) -> {
            clients.forEach(client -> get(client, id, true));
            Path file = save(id, history);
            Linearizability.findUnexplained(history)
                    .ifPresent(
                            operation -> report.violation("%s %s at %s".formatted(file, NOT_LINEARIZABLE, operation)));
        });
        revisions.forEach((value, seen) -> {
            if (seen.size() > 1) {
                report.violation("the write of " + value + " has had several revisions: " + seen);
            }
        });
        Map<String, Long> steps = histories.values().stream()
                .flatMap(Queue::stream)
                .collect(Collectors.groupingBy(
                        operation -> operation.isCertain()
                                ? operation.step().getClass().getSimpleName()
                                : "Unknown",
                        TreeMap::new,
                        Collectors.counting()));
        report.note("checked the histories of " + histories.size() + " documents: " + steps);
        assertThat(steps).containsKeys("Saw", "Swapped");
    }

    private String pick(Random random) {
        return "r" + (uses.incrementAndGet() / USES_PER_NEW_DOCUMENT + random.nextInt(DOCUMENTS_AT_ONCE));
    }

    private void write(Client client, String id, boolean delete) {
        long expected = lastSeen.getOrDefault(id, ABSENT);
        long next = delete && expected != ABSENT ? ABSENT : lastValue.incrementAndGet();
        String path = expected == ABSENT
                ? INDEX + "/_create/" + id
                : INDEX + "/_doc/" + id
                        + revisions.get(expected).iterator().next().asCondition();
        long start = System.nanoTime();
        Reply reply =
                next == ABSENT ? client.send("DELETE", path, "") : client.send("PUT", path, "{'value': " + next + "}");
        Step swapped = new Step.Swapped(expected, next);
        if (reply.isSuccess()) {
            record(client, id, swapped, start, System.nanoTime());
            learn(id, next, reply.at(""));
        } else if (reply.isAnswered()) {
            record(client, id, new Step.Conflicted(expected), start, System.nanoTime());
        } else if (reply.kind() == Reply.Kind.UNKNOWN) {
            record(client, id, swapped, start, Operation.NEVER);
        }
    }

    private void get(Client client, String id, boolean insist) {
        long start = System.nanoTime();
        String path = INDEX + "/_doc/" + id;
        Reply reply = insist ? client.insist("GET", path, "") : client.send("GET", path, "");
        if (reply.isAnswered()) {
            saw(client, id, reply.at(""), start);
        }
    }

    private void search(Client client, String id) {
        long start = System.nanoTime();
        if (client.send("POST", INDEX + "/_refresh", "").isSuccessOnEveryShard()) {
            String query = "{'seq_no_primary_term': true, 'query': {'ids': {'values': ['" + id + "']}}}";
            Reply reply = client.send("POST", INDEX + "/_search", query);
            if (reply.isSuccess()) {
                assertThat(reply.at("/hits/hits")).hasSizeLessThan(2);
                saw(client, id, reply.at("/hits/hits/0"), start);
            }
        }
    }

    private void saw(Client client, String id, JsonNode document, long start) {
        long value = document.at("/_source/value").asLong(ABSENT);
        record(client, id, new Step.Saw(value), start, System.nanoTime());
        learn(id, value, document);
    }

    private void learn(String id, long value, JsonNode document) {
        if (value != ABSENT) {
            revisions.merge(
                    value,
                    Set.of(Revision.of(document)),
                    (known, seen) -> Sets.union(known, seen).immutableCopy());
        }
        lastSeen.put(id, value);
    }

    private void record(Client client, String id, Step step, long start, long end) {
        histories
                .computeIfAbsent(id, first -> new ConcurrentLinkedQueue<>())
                .add(new Operation(step, start, end, client.node() + " at " + Instant.now()));
    }

    private Path save(String id, Collection<Operation> history) {
        try {
            Path file = Files.createDirectories(historyFolder).resolve(id + ".txt");
            return Files.write(file, Iterables.transform(history, Operation::toString));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
