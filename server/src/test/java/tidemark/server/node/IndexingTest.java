package tidemark.server.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tidemark.server.Rest;
import tidemark.server.TestNode;

class IndexingTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final Rest rest = TestNode.rest();

    @Test
    void aWriteBecomesSearchableByItselfUnlessRefreshIsOff() {
        String quiet = TestNode.newIndex("{'settings': {'refresh_interval': -1}}");
        String usual = TestNode.newIndex("{}");
        rest.put(quiet + "/_doc/1", "{}").expect(201);
        rest.put(usual + "/_doc/1", "{}").expect(201);

        await().atMost(PATIENCE).until(() -> count(usual) == 1);
        assertThat(count(quiet)).isZero();

        rest.put(quiet + "/_settings", "{'refresh_interval': '100ms'}").expect(200);
        await().atMost(PATIENCE).until(() -> count(quiet) == 1);
    }

    @Test
    void aSearchNeverSeesHalfOfACommand() {
        int batch = 1_500;
        String index = TestNode.newIndex("{'settings': {'refresh_interval': '1ms'}}");
        String bulk =
                IntStream.range(0, batch).mapToObj(n -> "{'index': {}}\n{}\n").collect(Collectors.joining());
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> IntStream.range(0, 8)
                .forEach(round -> rest.post(index + "/_bulk", bulk).expect(200)));

        await().atMost(PATIENCE)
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

    @Test
    void passingTheFlushThresholdCommitsLucene() {
        String index = TestNode.newIndex(
                "{'settings': {'translog.flush_threshold_size': '1kb', 'translog.flush_threshold_period': '1d'}}");
        rest.put(index + "/_doc/1", "{'text': '" + "word ".repeat(300) + "'}").expect(201);

        await().atMost(PATIENCE)
                .until(() -> rest.get(index + "/_stats")
                                .at("/_all/primaries/flush/total")
                                .asInt()
                        > 0);
    }

    private int count(String index) {
        return rest.get(index + "/_count").expect(200).at("/count").asInt();
    }
}
