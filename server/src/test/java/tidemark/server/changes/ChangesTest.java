package tidemark.server.changes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static tidemark.server.Rest.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import tidemark.core.log.Topics;
import tidemark.server.Rest;
import tidemark.server.TestNode;

class ChangesTest {
    private static final String SHARDED = "{'settings': {'number_of_shards': 6, 'gc_deletes': '0s'}}";

    private final Rest rest = TestNode.rest();

    @Test
    void everyWriteComesOnceAndInOrderWhateverTheSizeOfAPage() {
        String index = TestNode.newIndex(SHARDED);
        Random random = new Random(7);
        StringBuilder bulk = new StringBuilder();
        for (int write = 0; write < 200; write++) {
            String id = "{'_id': '" + random.nextInt(20) + "'}}\n";
            bulk.append(random.nextInt(4) == 0 ? "{'delete': " + id : "{'index': " + id + "{'n': " + write + "}\n");
        }
        List<JsonNode> acknowledged =
                rest.post(index + "/_bulk", bulk.toString()).expect(200).json().findParents("_seq_no");

        for (int size : List.of(7, 1000)) {
            Follower follower = new Follower(index).catchUp(rest, size);

            assertThat(revisionsById(follower.changes)).isEqualTo(revisionsById(acknowledged));
            assertThat(follower.copy).isEqualTo(Follower.searched(rest, index));
        }
    }

    @Test
    void aFeedFromNowLeavesOutWhatWasJustAcknowledged() {
        String index = TestNode.newIndex(SHARDED);
        rest.put(index + "/_doc/before", "{}").expect(201);
        String now =
                rest.get(index + "/_changes?since=now").expect(200).at("/next").asText();
        rest.put(index + "/_doc/after?routing=r", "{'price': 1.10}").expect(201);

        assertThat(rest.get(index + "/_changes?since=" + now).text())
                .contains("\"_id\":\"after\"", "\"_routing\":\"r\"", "{\"price\": 1.10}")
                .doesNotContain("before");
    }

    @Test
    void aWaitEndsAtTheFirstChangeOfItsOwnIndexAndPassesThoseOfOthers() throws Exception {
        String quiet = TestNode.newIndex(SHARDED);
        String busy = TestNode.newIndex(SHARDED);
        Follower follower = new Follower(quiet).catchUp(rest, 10);
        String before = follower.ask(rest, "").at("/next").asText();

        CompletableFuture<Boolean> waiting = CompletableFuture.supplyAsync(() -> follower.step(rest, "wait=1m"));
        for (int id = 0; id < 10; id++) {
            rest.put(busy + "/_doc/" + id + "?refresh", "{}").expect(201);
        }
        Rest.Response nothing = rest.get(quiet + "/_changes?wait=10ms&since=" + before);
        assertThat(nothing.at("/changes")).isEmpty();
        assertThat(nothing.at("/next").asText()).isNotEqualTo(before);
        assertThat(waiting).isNotDone();
        rest.put(quiet + "/_doc/1", "{}").expect(201);

        waiting.get(30, TimeUnit.SECONDS);
        assertThat(follower.copy).containsOnlyKeys("1");
    }

    @Test
    void onePollTooManyIsRefusedAndDeletingTheIndexEndsTheOthers() throws Exception {
        String index = TestNode.newIndex("{}");
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            ExecutorCompletionService<Rest.Response> polls = new ExecutorCompletionService<>(threads);
            for (int poll = 0; poll < 257; poll++) {
                polls.submit(() -> rest.get(index + "/_changes?since=now&wait=1m"));
            }

            polls.take().get().expect(429);
            rest.delete(index).expect(200);

            for (int poll = 0; poll < 256; poll++) {
                polls.take().get().expect(404);
            }
        }
    }

    @Test
    void aTokenServesOnlyTheIndexThatGaveIt() {
        String index = TestNode.newIndex("{}");
        rest.put(index + "/_doc/old", "{}").expect(201);
        Follower follower = new Follower(index).catchUp(rest, 10);
        rest.delete(index).expect(200);
        follower.ask(rest, "").expect(404);
        rest.put(index + "/_doc/new", "{}").expect(201);

        assertThat(follower.ask(rest, "").expect(410).at("/error/type").asText())
                .isEqualTo("changes_gone_exception");
        assertThat(new Follower(index).catchUp(rest, 10).copy).containsOnlyKeys("new");
    }

    @Test
    void anAnswerIsBoundedInBytes() {
        String index = TestNode.newIndex("{'mappings': {'enabled': false}}");
        for (int megabytes : List.of(9, 5, 2, 2)) {
            rest.put(index + "/_doc/1", "{'text': '" + "x".repeat(megabytes << 20) + "'}");
        }
        Follower follower = new Follower(index);

        for (int total : List.of(1, 3, 4)) {
            assertThat(follower.step(rest, "")).isEqualTo(total == 4);
            assertThat(follower.changes.size()).isEqualTo(total);
        }
    }

    @Test
    void whatCannotBeServedIsRefused() {
        String index = TestNode.newIndex("{}");
        rest.put(index + "/_alias" + index + "-some", "{'filter': {'term': {'a': 1}}}")
                .expect(200);
        String token = rest.get(index + "/_changes").at("/next").asText();
        String damaged = token.substring(0, 40) + (token.charAt(40) == 'A' ? 'B' : 'A') + token.substring(41);

        for (String params : List.of(
                "since=",
                "since=x!",
                "since=" + damaged,
                "since=" + token.substring(0, 40),
                "size=0",
                "size=10001",
                "wait=1h",
                "wait=-1")) {
            rest.get(index + "/_changes?" + params).expect(400);
        }
        rest.get(index + "-some/_changes").expect(400);
        rest.put(index + "/_settings", "{'blocks.read': true}").expect(200);
        rest.get(index + "/_changes").expect(403);
    }

    @Test
    void theTopicGetsTheSameRecordsForAsLongAsTheIndexAsks() {
        String index = TestNode.newIndex(
                "{'settings': {'number_of_shards': 2}, 'mappings': {'_source': {'excludes': ['secret']}}}");
        String name = index.substring(1);
        rest.put(index + "/_doc/before", "{}").expect(201);
        rest.put(index + "/_settings", "{'changes.publish': true}").expect(200);
        rest.post("/_transaction", """
                {'operations': [{'index': {'_index': 'NAME', '_id': 'a', 'document': {'n': 1, 'secret': 2}}},
                                {'index': {'_index': 'NAME', '_id': 'b', 'document': {}}},
                                {'index': {'_index': 'NAME', '_id': 'c', 'document': {}}},
                                {'delete': {'_index': 'NAME', '_id': 'b'}}]}
                """.replace("NAME", name)).expect(200);
        rest.put(index + "/_settings", "{'changes.publish': false}").expect(200);
        rest.put(index + "/_doc/after", "{}").expect(201);

        Follower follower = new Follower(index).catchUp(rest, 10);

        assertThat(follower.copy.get("a")).isEqualTo(json("{'n': 1}"));
        assertThat(awaitPublished(name, 4))
                .containsExactlyInAnyOrderElementsOf(follower.changes.stream()
                        .filter(change -> change.get("_id").asText().length() == 1)
                        .map(change -> ((ObjectNode) change).put("_index", name))
                        .toList());
    }

    private static List<JsonNode> awaitPublished(String index, int count) {
        return await().atMost(Duration.ofMinutes(1))
                .until(
                        () -> WholeTopic.changesOf(index, TestNode.kafkaAddress(), new Topics("tidemark")),
                        found -> found.size() >= count);
    }

    private static Map<String, List<String>> revisionsById(List<JsonNode> writes) {
        return writes.stream()
                .collect(Collectors.groupingBy(
                        write -> write.get("_id").asText(),
                        Collectors.mapping(
                                write -> write.get("_version") + "@" + write.get("_seq_no"), Collectors.toList())));
    }
}
