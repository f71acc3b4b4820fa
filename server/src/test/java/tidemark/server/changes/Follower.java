package tidemark.server.changes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tidemark.server.Rest;

/** A client of {@code _changes} that keeps a copy of an index. */
final class Follower {
    final List<JsonNode> changes = new ArrayList<>();
    final Map<String, JsonNode> copy = new TreeMap<>();
    private final String index;
    private String since = "";

    static final class Unavailable extends RuntimeException {}

    Follower(String index) {
        this.index = index;
    }

    Rest.Response ask(Rest node, String params) {
        return node.get(index + "/_changes?" + params + since);
    }

    /** Takes one page, and says whether it reached the present. */
    boolean step(Rest node, String params) {
        Rest.Response answer = ask(node, params);
        if (answer.status() == 503) {
            throw new Unavailable();
        }
        JsonNode page = answer.expect(200).json();
        for (JsonNode change : page.get("changes")) {
            changes.add(change);
            copy.compute(change.get("_id").asText(), (id, earlier) -> change.get("_source"));
        }
        since = "&since=" + page.get("next").asText();
        return page.get("caught_up").asBoolean();
    }

    Follower catchUp(Rest node, int size) {
        for (int pages = 0; !step(node, "size=" + size); pages++) {
            assertThat(pages).isLessThan(100_000);
        }
        return this;
    }

    /** What a search finds in the index, in the form of {@link #copy}. */
    static Map<String, JsonNode> searched(Rest node, String index) {
        node.post(index + "/_refresh", "").expect(200);
        Map<String, JsonNode> found = new TreeMap<>();
        node.get(index + "/_search?size=10000")
                .expect(200)
                .at("/hits/hits")
                .forEach(hit -> found.put(hit.get("_id").asText(), hit.get("_source")));
        return found;
    }
}
