package tidemark.server.search;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.server.search.SearchFixtures.search;

import java.util.List;
import org.junit.jupiter.api.Test;
import tidemark.server.Rest;
import tidemark.server.TestNode;

/** A dynamically mapped field keeps numbers apart that a float or a double would round together. */
class LargeNumbersTest {
    private final Rest rest = TestNode.rest();

    @Test
    void deletingOneIdLeavesItsNeighbourAfterAFractionHasWidenedTheField() {
        String index = TestNode.newIndex("{}");
        for (String n : List.of("1152921504606846977", "1152921504606846978", "0.5")) {
            rest.put(index + "/_doc/" + n + "?refresh=true", "{'n': " + n + "}").expect(201);
        }

        Rest.Response deletion =
                rest.post(index + "/_delete_by_query?refresh=true", "{'query': {'term': {'n': 1152921504606846977}}}");

        assertThat(deletion.at("/deleted").asInt()).isOne();
        assertThat(ids(index, "{'match_all': {}}")).containsExactly("0.5", "1152921504606846978");

        rest.post(index + "/_remap", "{'mappings': {'properties': {'other': {'type': 'keyword'}}}}")
                .expect(200);
        assertThat(ids(index, "{'term': {'n': 1152921504606846977}}")).isEmpty();
        assertThat(ids(index, "{'term': {'n': 1152921504606846978}}")).hasSize(1);
    }

    private List<String> ids(String index, String query) {
        return search(index, "{'sort': 'n', 'query': " + query + "}").findValuesAsText("_id");
    }
}
