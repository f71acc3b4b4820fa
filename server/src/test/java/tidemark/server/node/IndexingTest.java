package tidemark.server.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tidemark.server.Rest;
import tidemark.server.TestNode;

class IndexingTest {
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    private final Rest rest = TestNode.rest();

    @Test
    void aWriteBecomesSearchableByItselfUnlessRefreshIsOff() {
        String quiet = TestNode.newIndex("{'settings': {'refresh_interval': -1}}");
        String usual = TestNode.newIndex("{}");
        rest.put(quiet + "/_doc/1", "{}").expect(201);
        rest.put(usual + "/_doc/1", "{}").expect(201);

        await().atMost(TIMEOUT).until(() -> count(usual) == 1);
        assertThat(count(quiet)).isZero();

        rest.put(quiet + "/_settings", "{'refresh_interval': '100ms'}").expect(200);
        await().atMost(TIMEOUT).until(() -> count(quiet) == 1);
    }

    @Test
    void aSearchNeverSeesHalfOfACommand() {
        int batch = 1_500;
        String index = TestNode.newIndex("{'settings': {'refresh_interval': '1ms'}}");
        String bulk =
                IntStream.range(0, batch).mapToObj(n -> "{'index': {}}\n{}\n").collect(Collectors.joining());
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> IntStream.range(0, 8)
                .forEach(round -> rest.post(index + "/_bulk", bulk).expect(200)));

        await().atMost(TIMEOUT)
                .pollInterval(Duration.ofMillis(1))
                .dontCatchUncaughtExceptions()
                .until(() -> {
                    rest.post(index + "/_refresh", "").expect(200);
                    int seen = count(index);
                    assertThat(seen % batch).isZero();
                    return seen == 8 * batch || writer.isCompletedExceptionally();
                });
        writer.join();
    }

    /** Most of these refreshes run ahead of the changelog, which then brings their changes a second time. */
    @Test
    void everyRefreshShowsExactlyTheWritesBeforeIt() {
        String index = TestNode.newIndex(
                "{'settings': {'number_of_shards': 6, 'refresh_interval': '1ms', 'gc_deletes': '1ms'}}");
        Random random = new Random(7);
        Map<String, Integer> expected = new HashMap<>();

        for (int step = 0; step < 400; step++) {
            String id = Integer.toString(random.nextInt(12));
            if (random.nextInt(3) == 0) {
                rest.delete(index + "/_doc/" + id + "?refresh=true");
                expected.remove(id);
            } else {
                rest.put(
                        index + "/_doc/" + id + "?refresh=true",
                        "{'step': %d, 'field%d': 1}".formatted(step, step / 50));
                expected.put(id, step);
            }

            Map<String, Integer> found = new HashMap<>();
            for (JsonNode hit :
                    rest.get(index + "/_search?size=100").expect(200).at("/hits/hits")) {
                found.merge(hit.get("_id").asText(), hit.at("/_source/step").asInt(), (one, twin) -> -1);
            }
            assertThat(found).as("after step %d", step).isEqualTo(expected);
        }
    }

    private int count(String index) {
        return rest.get(index + "/_count").expect(200).at("/count").asInt();
    }
}
