package tidemark.server.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.server.faults.HistoryOperation.ABSENT;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import tidemark.server.faults.HistoryOperation.Step;

/**
 * Clients that compete for a few documents with create, compare-and-set, delete, get and search. Each document's
 * history must be linearizable. A search after a refresh counts as a read.
 */
final class Registers implements FaultWorkload {
    private static final String INDEX = "/registers";

    private final Histories histories;
    private final AtomicLong lastValue = new AtomicLong(ABSENT);
    private final Map<String, Long> lastSeen = new ConcurrentHashMap<>();
    private final Map<Long, Set<ShardRevision>> revisions = new ConcurrentHashMap<>();

    Registers(Path historyFolder) {
        histories = new Histories(historyFolder, "document");
    }

    @Override
    public void prepare(FaultClient client) {
        String body = "{'settings': {'number_of_shards': 4}, 'mappings': {'properties': {'value': {'type': 'long'}}}}";
        assertThat(client.send("PUT", INDEX, body)).matches(ClassifiedReply::isSuccess);
    }

    @Override
    public List<Activity> activities() {
        Activity write = (client, random) -> write(client, histories.pick(random), random.nextInt(4) == 0);
        return List.of(
                write,
                write,
                (client, random) -> get(client, histories.pick(random), false),
                (client, random) -> search(client, histories.pick(random)));
    }

    @Override
    public void check(List<FaultClient> clients, Report report) {
        histories.names().forEach(id -> clients.forEach(client -> get(client, id, true)));
        histories.check(report);
        revisions.forEach((value, seen) -> {
            if (seen.size() > 1) {
                report.violation("the write of " + value + " has had several revisions: " + seen);
            }
        });
    }

    private void write(FaultClient client, String id, boolean delete) {
        long expected = lastSeen.getOrDefault(id, ABSENT);
        long next = delete && expected != ABSENT ? ABSENT : lastValue.incrementAndGet();
        String path = expected == ABSENT
                ? INDEX + "/_create/" + id
                : INDEX + "/_doc/" + id
                        + revisions.get(expected).iterator().next().asCondition();
        long start = System.nanoTime();
        ClassifiedReply reply =
                next == ABSENT ? client.send("DELETE", path, "") : client.send("PUT", path, "{'value': " + next + "}");
        boolean isConflict = reply.isAnswered() && !reply.isSuccess();
        Step step = isConflict ? new Step.Conflicted(expected) : new Step.Swapped(expected, next);
        histories.record(client, id, step, start, reply);
        if (reply.isSuccess()) {
            learn(id, next, reply.at(""));
        }
    }

    private void get(FaultClient client, String id, boolean insist) {
        long start = System.nanoTime();
        String path = INDEX + "/_doc/" + id;
        ClassifiedReply reply = insist ? client.insist("GET", path, "") : client.send("GET", path, "");
        if (reply.isAnswered()) {
            saw(client, id, reply, "", start);
        }
    }

    private void search(FaultClient client, String id) {
        long start = System.nanoTime();
        if (client.send("POST", INDEX + "/_refresh", "").isSuccessOnEveryShard()) {
            String query = "{'seq_no_primary_term': true, 'query': {'ids': {'values': ['" + id + "']}}}";
            ClassifiedReply reply = client.send("POST", INDEX + "/_search", query);
            if (reply.isSuccess()) {
                assertThat(reply.at("/hits/hits")).hasSizeLessThan(2);
                saw(client, id, reply, "/hits/hits/0", start);
            }
        }
    }

    private void saw(FaultClient client, String id, ClassifiedReply reply, String pointer, long start) {
        JsonNode document = reply.at(pointer);
        long value = document.at("/_source/value").asLong(ABSENT);
        histories.record(client, id, new Step.Saw(value), start, reply);
        learn(id, value, document);
    }

    private void learn(String id, long value, JsonNode document) {
        if (value != ABSENT) {
            revisions.merge(
                    value,
                    Set.of(ShardRevision.of(document)),
                    (known, seen) -> Sets.union(known, seen).immutableCopy());
        }
        lastSeen.put(id, value);
    }
}
