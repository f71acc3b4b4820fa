package tidemark.server.search;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.server.TestNode.rest;
import static tidemark.server.search.SearchFixtures.add;
import static tidemark.server.search.SearchFixtures.ids;
import static tidemark.server.search.SearchFixtures.indexOf;
import static tidemark.server.search.SearchFixtures.refusal;
import static tidemark.server.search.SearchFixtures.search;

import java.util.List;
import org.junit.jupiter.api.Test;

class SnapshotTest {

    @Test
    void aScrollAndAPointInTimeSeeNoLaterChangeAndEndWithTheirIndex() {
        String index = indexOf(2, "{'n': {'type': 'integer'}}", "{'n': 0}", "{'n': 1}", "{'n': 2}");
        String scroll = "/_search/scroll/"
                + rest().get(index + "/_search?scroll=1m&size=1&sort=n")
                        .at("/_scroll_id")
                        .asText();
        String atThatTime = "{'sort': 'n', 'pit': {'id': %s}}"
                .formatted(rest().post(index + "/_pit?keep_alive=1m", "").at("/id"));

        rest().delete(index + "/_doc/1").expect(200);
        add(index, 3, List.of("{'n': 1}"));
        rest().post(index + "/_forcemerge?max_num_segments=1", "").expect(200);

        assertThat(ids(rest().get(scroll).json())).containsExactly(1);
        assertThat(ids(search("", atThatTime))).containsExactly(0, 1, 2);
        assertThat(ids(search(index, "{'sort': 'n'}"))).containsExactly(0, 3, 2);
        assertThat(refusal(index + "/_search", atThatTime)).contains("cannot be used with point in time");

        rest().delete(index).expect(200);

        rest().get(scroll).expect(404);
        assertThat(rest().post("/_search", atThatTime)
                        .expect(404)
                        .at("/error/root_cause/0/type")
                        .asText())
                .isEqualTo("search_context_missing_exception");
    }
}
