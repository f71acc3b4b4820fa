package tidemark.server.changes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;
import tidemark.core.log.Topics;
import tidemark.server.Rest;
import tidemark.server.TestNode;
import tidemark.server.node.Node;
import tidemark.server.startup.StartupException;

/** The history changes while a real broker compacts. */
class HistoryTest {
    private static final String SECRET = "a-deleted-secret";

    @TempDir
    Path data;

    @Test
    void aQuietLogDropsWhatWasDeleted() throws Exception {
        Topics topics = new Topics("quiet");
        try (Node node = start(topics, "1s");
                Jedis redis = new Jedis(node.redisUrl().orElseThrow(), 60_000)) {
            new Cleaner(TestNode.kafkaAddress(), topics).wakeOften();
            Rest rest = new Rest(node.url());
            rest.put("/homes/_doc/sold", "{'note': '" + SECRET + "'}").expect(201);
            redis.set("note", SECRET);

            rest.delete("/homes").expect(200);
            redis.del("note");

            awaitGone(topics.documents());
            awaitGone(topics.internal());
        }
    }

    @Test
    void aTokenFromBeforeAShortHistoryIsGoneAlsoOnceTheHistoryIsLongAgain() throws Exception {
        Topics topics = new Topics("changing");
        Follower absent = new Follower("/homes");
        Follower later = new Follower("/homes");
        try (Node node = start(topics, "7d")) {
            new Cleaner(TestNode.kafkaAddress(), topics).wakeOften();
            Rest rest = new Rest(node.url());
            rest.put("/homes/_doc/kept", "{}").expect(201);
            absent.catchUp(rest, 100);
            rest.put("/homes/_doc/sold", "{'note': '" + SECRET + "'}").expect(201);
            rest.delete("/homes/_doc/sold").expect(200);
            setHistory(rest, "'30d'");
            absent.ask(rest, "").expect(200);

            setHistory(rest, "'1s'");
            awaitGone(topics.documents());
            setHistory(rest, "null");

            absent.ask(rest, "").expect(410);
            later.catchUp(rest, 100);
            rest.put("/homes/_doc/new", "{}").expect(201);
        }
        try (Node node = start(topics, "1s")) {
            Rest rest = new Rest(node.url());
            absent.ask(rest, "").expect(410);
            assertThat(later.catchUp(rest, 100).copy)
                    .isEqualTo(Map.of("kept", Rest.json("{}"), "new", Rest.json("{}")));
            assertThat(rest.get("/_cluster/settings?include_defaults")
                            .at("/defaults/history/retention")
                            .asText())
                    .isEqualTo("7d");
        }
    }

    private static void setHistory(Rest rest, String value) {
        rest.put("/_cluster/settings", "{'persistent': {'history.retention': " + value + "}}")
                .expect(200);
    }

    private static void awaitGone(String topic) {
        await(topic)
                .atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(300))
                .until(() -> WholeTopic.read(TestNode.kafkaAddress(), topic).stream()
                        .noneMatch(record ->
                                record.value() != null && new String(record.value(), ISO_8859_1).contains(SECRET)));
    }

    private Node start(Topics topics, String history) throws StartupException {
        return Node.start(TestNode.settingsOf(
                "--http-port=0 --redis-port=0 --partitions=1 --topic-prefix=%s --kafka=%s --data=%s --history=%s"
                        .formatted(topics.prefix(), TestNode.kafkaAddress(), data, history)));
    }
}
