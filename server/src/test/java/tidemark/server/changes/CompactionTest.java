package tidemark.server.changes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Ascii;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tidemark.core.log.Topics;
import tidemark.server.Rest;
import tidemark.server.TestNode;
import tidemark.server.node.Node;
import tidemark.server.startup.StartupException;

/** Uses a history of a few seconds, so that a real broker compacts the changelog during the test. */
class CompactionTest {
    private static final String PREFIX = "short";
    private static final Duration TIMEOUT = Duration.ofMinutes(3);

    @TempDir
    Path data;

    @Test
    void aReaderAndAnIndexerThatMissedEveryTraceOfADeletionStartAgainAndEndExact() throws Exception {
        try (Node store = start("api,store", "4s")) {
            Rest rest = new Rest(store.url());
            Cleaner cleaner = new Cleaner(TestNode.kafkaAddress(), new Topics(PREFIX));
            cleaner.hurry();
            try (Node indexer = start("indexer", "4s")) {
                rest.put("/homes", "{'settings': {'gc_deletes': '0s'}}").expect(200);
                rest.put("/homes/_doc/sold", "{}").expect(201);
                rest.put("/homes/_doc/kept", "{'n': 1}").expect(201);
                assertThat(Follower.searched(rest, "/homes")).containsKey("sold");
            }
            Follower absent = fromTheBeginning(rest);

            rest.delete("/homes/_doc/sold").expect(200);
            rest.put("/homes/_doc/kept", "{'n': 2}").expect(200);
            await().atMost(TIMEOUT).pollInterval(Duration.ofMillis(300)).until(() -> {
                cleaner.dropRemovals();
                // Only a write closes a segment, and only a closed segment is compacted.
                rest.put("/others/_doc/noise", "{}");
                return !cleaner.traces().contains("sold");
            });

            absent.ask(rest, "").expect(410);
            Follower anew = fromTheBeginning(rest);
            assertThat(anew.changes).hasSize(1);
            try (Node indexer = start("indexer", "4s")) {
                assertThat(Follower.searched(rest, "/homes"))
                        .isEqualTo(Map.of("kept", Rest.json("{'n': 2}")))
                        .isEqualTo(anew.copy);
            }
        }
    }

    /** On a busy machine even one page may outlast this history. */
    private static Follower fromTheBeginning(Rest rest) {
        return await().atMost(TIMEOUT)
                .ignoreExceptionsInstanceOf(AssertionError.class)
                .until(() -> new Follower("/homes").catchUp(rest, 100), follower -> true);
    }

    private Node start(String roles, String history) throws StartupException {
        return Node.start(TestNode.settingsOf(
                "--http-port=0 --redis-port=0 --partitions=1 --topic-prefix=%s --kafka=%s --data=%s --roles=%s --history=%s"
                        .formatted(
                                PREFIX,
                                TestNode.kafkaAddress(),
                                data.resolve(roles),
                                Ascii.toUpperCase(roles),
                                history)));
    }
}
