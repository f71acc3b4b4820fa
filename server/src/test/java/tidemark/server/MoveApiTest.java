package tidemark.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Moves and copies of indices, as a client sees them. */
class MoveApiTest {
    private final Rest rest = TestNode.rest();

    @Test
    void aSplitKeepsRevisionsRoutingAndDeletionsAndLeavesItsSourceWritable() {
        String source = TestNode.newIndex("{'settings': {'number_of_shards': 2}}");
        String target = "/" + TestNode.newIndexName();
        IntStream.range(0, 12)
                .forEach(id -> rest.put(source + "/_doc/" + id + "?routing=r" + id, "{'n': " + id + "}")
                        .expect(201));
        rest.delete(source + "/_doc/3?routing=r3&version=40&version_type=external")
                .expect(200);
        JsonNode seen = rest.get(source + "/_doc/5?routing=r5").json();

        Rest.Response split = rest.post(
                source + "/_split" + target,
                "{'settings': {'index.number_of_shards': 8, 'index.codec': 'best_compression'}, 'aliases': {'{index}-alias': {}}}");

        assertThat(split.expect(200).json())
                .isEqualTo(Rest.json(
                        "{'acknowledged': true, 'shards_acknowledged': true, 'index': '" + target.substring(1) + "'}"));
        Rest.Response count = rest.get(target + "-alias/_count");
        assertThat(count.at("/count").asInt()).isEqualTo(11);
        assertThat(count.at("/_shards/total").asInt()).isEqualTo(8);
        rest.put(target + "/_doc/3?routing=r3&version=39&version_type=external", "{}")
                .expect(409);
        String condition =
                "/_doc/5?routing=r5&if_seq_no=" + seen.get("_seq_no") + "&if_primary_term=" + seen.get("_primary_term");
        assertThat(rest.put(target + condition, "{}")
                        .expect(200)
                        .at("/_version")
                        .asInt())
                .isEqualTo(2);
        rest.put(target + condition, "{}").expect(409);
        rest.put(source + condition, "{}").expect(200);
    }

    @Test
    void aScrollAndAPointInTimeGoOnAfterAMoveUntilTheIndexIsDeleted() {
        String index = TestNode.newIndex("{}");
        List.of("a", "b").forEach(id -> rest.put(index + "/_doc/" + id, "{}").expect(201));
        String scroll =
                "{'scroll_id': " + rest.get(index + "/_search?scroll=1m&size=1").at("/_scroll_id") + "}";
        String pointInTime =
                "{'pit': {'id': " + rest.post(index + "/_pit?keep_alive=1m", "").at("/id") + "}}";

        rest.post(index + "/_move", "{'settings': {'number_of_shards': 2}}").expect(200);
        rest.put(index + "/_doc/c", "{}").expect(201);

        assertThat(rest.post("/_search/scroll", scroll).expect(200).json().findValuesAsText("_id"))
                .containsExactly("b");
        assertThat(rest.post("/_search", pointInTime).expect(200).json().findValuesAsText("_id"))
                .containsExactly("a", "b");
        rest.delete(index).expect(200);
        rest.post("/_search", pointInTime).expect(404);
    }

    @Test
    void aShrinkThatWouldLoseADocumentFailsAndChangesNothing() {
        String source = TestNode.newIndex("{'settings': {'number_of_shards': 2}}");
        IntStream.range(0, 8).forEach(routing -> rest.put(source + "/_doc/same?routing=" + routing, "{}"));

        assertThat(rest.post(source + "/_move", "{'settings': {'number_of_shards': 1}}")
                        .expect(400)
                        .text())
                .contains("two documents have the same id", "[same]");

        assertThat(rest.get(source + "/_move").at("/state").asText()).isEqualTo("failed");
        assertThat(rest.get(source + "/_count").at("/count").asInt()).isEqualTo(2);
        rest.put(source + "/_doc/other", "{}").expect(201);
    }

    @Test
    void aRequestThatCannotBeMetSaysWhy() {
        String source = TestNode.newIndex("{'settings': {'number_of_shards': 2}}");
        String shards = "{'settings': {'number_of_shards': %d}}";

        assertRefused(source + "/_split/never", "{}", "number_of_shards is required");
        assertRefused(source + "/_split/never", shards.formatted(3), "must be a factor of");
        assertRefused(source + "/_split/never", shards.formatted(6), "routing shards [1024]");
        assertRefused(source + "/_clone/never", shards.formatted(4), "the same as");
        assertRefused(source + "/_shrink/never", shards.formatted(4), "greater than");
        assertRefused(source + "/_clone" + source, "{}", "already exists");
        assertRefused(source + "/_move", "{'partitions': [99]}", "numbers from 0");
        assertRefused(source + "/_move", "{'settings': {'sort.field': 'n'}}", "use _remap");
        assertRefused(source + "/_move", "{'settings': {'uuid': 'x'}}", "non dynamic");
        rest.delete(source + "/_move").expect(404);
        rest.put("/_cluster/partitions", "{'count': 0}").expect(400);
        assertThat(rest.get(source + "/_move").at("/state").asText()).isEqualTo("none");
    }

    private void assertRefused(String path, String body, String reason) {
        assertThat(rest.post(path, body).expect(400).at("/error/reason").asText())
                .contains(reason);
    }
}
