package tidemark.server.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.server.faults.HistoryOperation.ABSENT;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import tidemark.server.faults.HistoryOperation.Step;

/**
 * Clients that compete for a few documents with create, compare-and-set, delete, get, search and count. Each
 * document's history must be linearizable, with searches and counts as reads.
 */
final class Registers implements FaultWorkload {
    private final String index;
    private final boolean needsRefresh;
    private final Searches searches;
    private final Histories histories;
    private final AtomicLong lastValue = new AtomicLong(ABSENT);
    private final Map<String, Long> lastSeen = new ConcurrentHashMap<>();
    private final Map<Long, Set<ShardRevision>> revisions = new ConcurrentHashMap<>();

    private Registers(String noun, boolean needsRefresh, Path historyFolder, Searches searches) {
        this.index = "/" + noun + "s";
        this.needsRefresh = needsRefresh;
        this.searches = searches;
        this.histories = new Histories(historyFolder, noun);
    }

    /** Nothing ever refreshes this index. */
    static Registers withoutRefreshes(Path historyFolder, Searches searches) {
        return new Registers("document", false, historyFolder, searches);
    }

    /** This index sets a {@code refresh_interval}, so a search of it is a read only together with a refresh. */
    static Registers withRefreshes(Path historyFolder, Searches searches) {
        return new Registers("refreshed-document", true, historyFolder, searches);
    }

    @Override
    public void prepare(FaultClient client) {
        String body = "{'settings': {'number_of_shards': 4%s}, 'mappings': {'properties': {%s}}}"
                .formatted(
                        needsRefresh ? ", 'refresh_interval': '1s'" : "",
                        "'name': {'type': 'keyword'}, 'value': {'type': 'long'}");
        assertThat(client.send("PUT", index, body)).matches(ClassifiedReply::isSuccess);
    }

    @Override
    public List<Activity> activities() {
        Activity write = (client, random) -> write(client, histories.pick(random), random.nextInt(4) == 0);
        if (needsRefresh) {
            return List.of(write, (client, random) -> refreshAndSearch(client, histories.pick(random)));
        }
        return List.of(
                write,
                (client, random) -> {
                    // A search is most likely to be stale just after a write.
                    String id = histories.pick(random);
                    write(client, id, random.nextInt(4) == 0);
                    searchOrCount(client, id, random);
                },
                (client, random) -> get(client, histories.pick(random), false),
                (client, random) -> searchOrCount(client, histories.pick(random), random));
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
                ? index + "/_create/" + id
                : index + "/_doc/" + id
                        + revisions.get(expected).iterator().next().asCondition();
        long start = System.nanoTime();
        ClassifiedReply reply = next == ABSENT
                ? client.send("DELETE", path, "")
                : client.send("PUT", path, "{'name': '%s', 'value': %d}".formatted(id, next));
        boolean isConflict = reply.isAnswered() && !reply.isSuccess();
        Step step = isConflict ? new Step.Conflicted(expected) : new Step.Swapped(expected, next);
        histories.record(client, id, step, start, reply);
        if (reply.isSuccess()) {
            learn(id, next, reply.at(""));
        }
    }

    private void get(FaultClient client, String id, boolean insist) {
        long start = System.nanoTime();
        String path = index + "/_doc/" + id;
        ClassifiedReply reply = insist ? client.insist("GET", path, "") : client.send("GET", path, "");
        if (reply.isAnswered()) {
            saw(client, id, reply, "", start);
        }
    }

    private void searchOrCount(FaultClient client, String id, Random random) {
        long start = System.nanoTime();
        switch (random.nextInt(3)) {
            case 0 -> search(client, id, Searches.Kind.BY_ID, byId(id), start);
            case 1 -> search(client, id, Searches.Kind.BY_TERM, "{'term': {'name': '" + id + "'}}", start);
            default -> count(client, id, start);
        }
    }

    private void refreshAndSearch(FaultClient client, String id) {
        long start = System.nanoTime();
        if (client.send("POST", index + "/_refresh", "").isSuccessOnEveryShard()) {
            search(client, id, Searches.Kind.AFTER_A_REFRESH, byId(id), start);
        }
    }

    private void search(FaultClient client, String id, Searches.Kind kind, String query, long start) {
        searches.search(client, kind, index, "{'seq_no_primary_term': true, 'query': " + query + "}")
                .ifPresent(reply -> {
                    assertThat(reply.hits()).hasSizeLessThan(2);
                    saw(client, id, reply, "/hits/hits/0", start);
                });
    }

    /** A count tells only whether the document is still in the state that was last seen. No other has that value. */
    private void count(FaultClient client, String id, long start) {
        long expected = lastSeen.getOrDefault(id, ABSENT);
        String query = expected == ABSENT ? byId(id) : "{'term': {'value': " + expected + "}}";
        searches.count(client, index, query).ifPresent(reply -> {
            int count = reply.at("").required("count").asInt();
            assertThat(count).isLessThan(2);
            boolean isUnchanged = count == (expected == ABSENT ? 0 : 1);
            histories.record(
                    client, id, isUnchanged ? new Step.Saw(expected) : new Step.Conflicted(expected), start, reply);
        });
    }

    private static String byId(String id) {
        return "{'ids': {'values': ['" + id + "']}}";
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
