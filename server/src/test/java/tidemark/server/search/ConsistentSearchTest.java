package tidemark.server.search;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.server.TestNode.newIndex;
import static tidemark.server.TestNode.rest;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** No test here asks for a refresh. */
class ConsistentSearchTest {
    private static final String FIELDS = """
            'mappings': {'properties': {'n': {'type': 'long'}, 'tag': {'type': 'keyword'}, 'name': {'type': 'completion'},
              'parts': {'type': 'nested', 'properties': {'n': {'type': 'long'}}}}}""";
    private static final int ACCOUNTS = 12;

    @Test
    void everyKindOfSearchSeesTheWriteBeforeIt() {
        String index = newIndex("{'settings': {'number_of_shards': 3}, " + FIELDS + "}");
        List<IntFunction<JsonNode>> totals = List.of(
                n -> rest().get(index + "/_search?q=n:" + n).at("/hits/total/value"),
                n -> rest().get(index + "/_count?q=n:" + n).at("/count"),
                n -> rest().get(index + "/_search?scroll=1s&q=n:" + n).at("/hits/total/value"),
                n -> rest().send("POST", index + "/_msearch", "{}\n{\"query\": {\"term\": {\"n\": " + n + "}}}\n")
                        .at("/responses/0/hits/total/value"),
                n -> rest().post(
                                "/_search",
                                "{'query': {'term': {'n': %d}}, 'pit': {'id': %s}}"
                                        .formatted(
                                                n,
                                                rest().post(index + "/_pit?keep_alive=1s", "")
                                                        .at("/id")))
                        .at("/hits/total/value"),
                n -> rest().post(
                                index + "/_search",
                                "{'suggest': {'s': {'prefix': 'v%d', 'completion': {'field': 'name'}}}}".formatted(n))
                        .at("/suggest/s/0/options/0/_score"),
                n -> rest().post(index + "/_update_by_query?q=n:" + n, "{}").at("/updated"),
                n -> rest().post(index + "/_delete_by_query?q=n:" + n, "{}").at("/deleted"));

        for (int n = 100; n < 140; n++) {
            rest().put(index + "/_doc/" + n % 5, "{'n': %d, 'name': 'v%d'}".formatted(n, n));

            assertThat(totals.get(n % totals.size()).apply(n).asInt())
                    .as("write %d", n)
                    .isOne();
        }
    }

    @Test
    void aSearchSeesAllOfALoadThatIsLargerThanWhatTheOwnerKeeps() {
        String index = newIndex("{'mappings': {'enabled': false}}");
        String line = "{\"index\": {}}\n{\"text\": \"" + "x".repeat(4_000) + "\"}\n";

        rest().send("POST", index + "/_bulk", line.repeat(3_000)).expect(200);

        assertThat(count(index, "")).isEqualTo(3_000);
    }

    @Test
    void anIndexOptsOutWithARefreshIntervalAndASearchWithItsConsistency() {
        String index = newIndex("{'settings': {'refresh_interval': -1}}");

        rest().put(index + "/_doc/1", "{}").expect(201);
        assertThat(count(index, "")).isZero();
        assertThat(count(index, "?consistency=strong")).isOne();

        rest().put(index + "/_doc/2", "{}").expect(201);
        assertThat(count(index, "?consistency=eventual")).isOne();
        rest().put(index + "/_settings", "{'refresh_interval': null}").expect(200);
        assertThat(count(index, "")).isEqualTo(2);

        assertThat(rest().get(index + "/_count?consistency=quorum").expect(400).text())
                .contains("strong", "eventual");
    }

    @Test
    void searchesSeeTransfersBetweenShardsAndIndicesWhole() throws Exception {
        List<String> indices = Stream.generate(() -> newIndex("{'settings': {'number_of_shards': 4}, " + FIELDS + "}"))
                .limit(2)
                .map(path -> path.substring(1))
                .toList();
        for (int id = 0; id < ACCOUNTS; id++) {
            rest().put(
                            "/" + indices.get(id % 2) + "/_doc/" + id,
                            "{'n': 100, 'tag': 't" + id + "', 'parts': [{'n': 100}]}")
                    .expect(201);
        }
        AtomicInteger transfers = new AtomicInteger();
        AtomicBoolean isOver = new AtomicBoolean();
        try (ExecutorService clients = Executors.newCachedThreadPool()) {
            List<Future<?>> running = IntStream.range(0, 4)
                    .<Future<?>>mapToObj(seed -> clients.submit(() -> {
                        for (Random random = new Random(seed); !isOver.get(); transfers.incrementAndGet()) {
                            transfer(indices, random);
                        }
                    }))
                    .toList();
            try {
                for (int searches = 0;
                        (searches < 100 || transfers.get() < 200)
                                && running.stream().noneMatch(Future::isDone);
                        searches++) {
                    assertWhole("/" + String.join(",", indices));
                }
            } finally {
                isOver.set(true);
            }
            for (Future<?> client : running) {
                client.get();
            }
        }
    }

    private static void transfer(List<String> indices, Random random) {
        String change = """
                {'update': {'_index': '%s', '_id': '%d', 'script': {'params': {'by': %d},
                  'source': 'ctx._source.n += params.by; ctx._source.parts[0].n += params.by'}}}""";
        int from = random.nextInt(ACCOUNTS);
        int to = random.nextInt(ACCOUNTS);
        int amount = random.nextInt(1, 50);
        rest().post(
                        "/_transaction",
                        "{'operations': [" + change.formatted(indices.get(from % 2), from, -amount) + ", "
                                + change.formatted(indices.get(to % 2), to, amount) + "]}")
                .expect(200);
    }

    private static void assertWhole(String indices) {
        JsonNode answer = rest().post(indices + "/_search", """
                        {'size': 50, 'aggs': {'sum': {'sum': {'field': 'n'}}, 'tags': {'terms': {'field': 'tag', 'size': 50}},
                          'parts': {'nested': {'path': 'parts'}, 'aggs': {'sum': {'sum': {'field': 'parts.n'}}}}}}""").expect(200).json();
        int inSources = answer.at("/hits/hits")
                .valueStream()
                .mapToInt(hit -> hit.at("/_source/n").asInt())
                .sum();
        assertThat(List.of(
                        inSources,
                        answer.at("/aggregations/sum/value").asInt(),
                        answer.at("/aggregations/parts/sum/value").asInt()))
                .containsOnly(100 * ACCOUNTS);
        assertThat(answer.at("/hits/total/value").asInt()).isEqualTo(ACCOUNTS);
        assertThat(answer.at("/aggregations/tags/buckets")).hasSize(ACCOUNTS);
    }

    private static int count(String index, String params) {
        return rest().get(index + "/_count" + params).expect(200).at("/count").asInt();
    }
}
