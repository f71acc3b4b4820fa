package tidemark.server.search;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.server.TestNode.rest;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import tidemark.server.Rest;
import tidemark.server.TestNode;

/** Helpers that the search tests share. In their bodies, single quotes stand for double ones. */
final class SearchFixtures {
    private SearchFixtures() {}

    /** Creates an index of the documents, whose ids count from 0, and gives its path. */
    static String indexOf(int shards, String properties, String... documents) {
        String index = TestNode.newIndex(
                "{'settings': {'number_of_shards': %d}, 'mappings': {'properties': %s}}".formatted(shards, properties));
        add(index, 0, List.of(documents));
        return index;
    }

    static void add(String index, int firstId, List<String> documents) {
        StringBuilder bulk = new StringBuilder();
        for (int i = 0; i < documents.size(); i++) {
            bulk.append("{'index': {'_id': '%d'}}\n%s\n".formatted(firstId + i, documents.get(i)));
        }
        Rest.Response reply = rest().post(index + "/_bulk?refresh=true", bulk.toString());
        assertThat(reply.expect(200).at("/errors").asBoolean()).as(reply.text()).isFalse();
    }

    static JsonNode search(String index, String body) {
        return rest().post(index + "/_search", body).expect(200).json();
    }

    static List<JsonNode> hits(JsonNode reply) {
        return reply.at("/hits/hits").valueStream().toList();
    }

    static List<Integer> ids(JsonNode reply) {
        return hits(reply).stream().map(hit -> hit.get("_id").asInt()).toList();
    }

    /** The reason for the refusal of a search, which must be a 400. */
    static String refusal(String path, String body) {
        return rest().post(path, body)
                .expect(400)
                .at("/error/root_cause/0/reason")
                .asText();
    }
}
