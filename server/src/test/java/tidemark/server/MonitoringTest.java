package tidemark.server;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.server.Rest.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class MonitoringTest {
    private final Rest rest = TestNode.rest();

    @Test
    void theServerIntroducesItselfAsElasticsearch9AndSaysWhereItListens() {
        String name = rest.get("/").at("/name").asText();

        assertThat(rest.get("/").at("/version/number").asText()).startsWith("9.");
        assertThat(rest.get("/_nodes/_all/http").at("/nodes")).singleElement().satisfies(node -> {
            assertThat(node.at("/name").asText()).isEqualTo(name);
            assertThat(node.at("/http/publish_address").asText())
                    .isEqualTo(rest.url().getAuthority());
        });
    }

    @Test
    void healthWaitsForAnIndexToBeCreated() {
        String health = "/_cluster/health/" + TestNode.newIndexName();
        assertThat(rest.get(health + "?timeout=1ms").expect(408).at("/status").asText())
                .isEqualTo("red");
        CompletableFuture<Rest.Response> waiting =
                CompletableFuture.supplyAsync(() -> rest.get(health + "?wait_for_status=green"));

        rest.put(health.substring(health.lastIndexOf('/')), "{'settings': {'number_of_shards': 3}}")
                .expect(200);

        assertThat(waiting.join().expect(200).at("/active_shards").asInt()).isEqualTo(3);
    }

    @Test
    void askingForReplicasShowsInTheTableOfIndicesButLeavesTheClusterGreen() {
        String index = TestNode.newIndex("{'settings': {'number_of_replicas': 1}}");

        assertThat(rest.get("/_cat/indices" + index + "?h=health,rep").text()).isEqualTo("yellow 1\n");
        assertThat(rest.get("/_cluster/health").at("/status").asText()).isEqualTo("green");
    }

    @Test
    void statisticsFollowWritesAndMerges() {
        String index = TestNode.newIndex("{'settings': {'refresh_interval': -1}}");
        for (int id = 1; id <= 3; id++) {
            rest.put(index + "/_doc/" + id + "?refresh", "{}").expect(201);
        }
        rest.delete(index + "/_doc/1").expect(200);

        rest.post(index + "/_forcemerge?max_num_segments=1", "").expect(200);

        JsonNode total = rest.get(index + "/_stats").at("/indices" + index + "/total");
        assertThat(total.at("/docs/count").asInt()).isEqualTo(2);
        assertThat(total.at("/docs/deleted").asInt(-1)).isZero();
        assertThat(total.at("/docs/total_size_in_bytes").asLong()).isPositive();
        assertThat(total.at("/indexing/index_total").asInt()).isEqualTo(3);
        assertThat(total.at("/store/size_in_bytes").asLong()).isPositive();
        assertThat(rest.get(index + "/_stats").at("/_all/primaries/flush/total").asInt())
                .isPositive();
        assertThat(rest.get("/_cat/segments" + index + "?h=docs.count,committed&format=json")
                        .json())
                .isEqualTo(json("[{'docs.count': '2', 'committed': 'true'}]"));
    }

    @Test
    void theClusterStateSaysThatAnIndexIsOpen() {
        String index = TestNode.newIndex("{}");

        assertThat(rest.get("/_cluster/state/metadata" + index)
                        .at("/metadata/indices" + index + "/state")
                        .asText())
                .isEqualTo("open");
    }

    @Test
    void aStatisticThatIsNotMeasuredIsRefused() {
        assertThat(rest.get("/_stats/fielddata").expect(400).text()).contains("[fielddata]");
    }

    @Test
    void aTableLinesUpItsColumnsAndSortsFiguresByValue() {
        rest.put("/tabled-few", "{'settings': {'number_of_shards': 9}}").expect(200);
        rest.put("/tabled-many", "{'settings': {'number_of_shards': 10}}").expect(200);

        assertThat(rest.get("/_cat/indices/tabled-*?v&h=i,pri,status&s=pri:desc")
                        .text())
                .isEqualTo("""
                i           pri status
                tabled-many  10 open
                tabled-few    9 open
                """);
        assertThat(rest.get("/_cat/indices?h=idnex").expect(400).text()).contains("did you mean [index]");
    }

    @Test
    void aCountIsOfWhatASearchWouldFind() {
        String index = TestNode.newIndex(
                "{'mappings': {'properties': {'rooms': {'type': 'nested'}}}, 'aliases': {'counted': {'filter': {'term': {'price': 1}}}}}");
        rest.put(index + "/_doc/1", "{'price': 1, 'rooms': [{'area': 9}]}").expect(201);
        rest.put(index + "/_doc/2?refresh", "{'price': 2}").expect(201);

        assertThat(rest.get("/_cat/count" + index + "?h=count").text()).isEqualTo("2\n");
        assertThat(rest.get("/_cat/count/counted?h=count").text()).isEqualTo("1\n");
    }
}
