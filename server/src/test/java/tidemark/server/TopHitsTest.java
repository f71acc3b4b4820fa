package tidemark.server;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.server.Rest.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TopHitsTest {
    private final Rest rest = TestNode.rest();

    private record Home(String id, List<Integer> lines, int price) {}

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void eachBucketShowsItsCheapestHomesOnAnyNumberOfShards(int shards) {
        Random random = new Random(5);
        List<Home> homes = IntStream.range(0, 200)
                .mapToObj(id -> new Home("h" + id, List.of(random.nextInt(9), random.nextInt(9)), random.nextInt(20)))
                .toList();
        String index = TestNode.newIndex("{'settings': {'number_of_shards': " + shards + "}}");
        String bulk = homes.stream()
                .map(home -> "{'index': {'_id': '%s'}}\n{'id': '%1$s', 'line': %s, 'price': %d}\n"
                        .formatted(home.id(), home.lines(), home.price()))
                .collect(Collectors.joining());
        rest.post(index + "/_bulk?refresh=true", bulk).expect(200);

        JsonNode buckets = rest.post(index + "/_search", """
                        {'size': 0, 'aggs': {'lines': {'terms': {'field': 'line', 'size': 4}, 'aggs': {'cheap':
                          {'top_hits': {'from': 1, 'size': 4, 'sort': ['price', {'id.keyword': 'desc'}]}}}}}}""").expect(200).at("/aggregations/lines/buckets");

        assertThat(buckets).hasSize(4).allSatisfy(bucket -> {
            List<String> expected = homes.stream()
                    .filter(home -> home.lines().contains(bucket.get("key").asInt()))
                    .sorted(Comparator.comparingInt(Home::price).thenComparing(Home::id, Comparator.reverseOrder()))
                    .map(Home::id)
                    .toList();
            assertThat(bucket.at("/cheap/hits/total/value").asInt()).isEqualTo(expected.size());
            assertThat(bucket.at("/cheap/hits/hits").findValuesAsText("_id")).isEqualTo(expected.subList(1, 5));
        });
    }

    @Test
    void topHitsHaveTheScoresHighlightsAndSourcesOfTheSearchItself() {
        String index = TestNode.newIndex("{'settings': {'number_of_shards': 2}}");
        rest.put(index + "/_doc/1", "{'title': 'sea view and a long walk to the sea', 'price': 1.50}")
                .expect(201);
        rest.put(index + "/_doc/2", "{'title': 'garden'}").expect(201);
        rest.put(index + "/_doc/3?refresh=true", "{'title': 'by the sea'}").expect(201);

        Rest.Response answer = rest.post(index + "/_search?rest_total_hits_as_int=true&typed_keys=true", """
                        {'query': {'match': {'title': 'sea'}}, 'highlight': {'fields': {'title': {}}},
                         'aggs': {'best': {'top_hits': {'highlight': {'fields': {'title': {}}}}}}}""")
                .expect(200);

        assertThat(answer.at("/aggregations/top_hits#best/hits")).isEqualTo(answer.at("/hits"));
        assertThat(answer.text().substring(answer.text().indexOf("top_hits#best")))
                .contains("1.50");
    }

    @Test
    void insideNestedTheHitsAreTheObjectsAndGlobalKeepsToAFilteredAlias() {
        String index = TestNode.newIndex("{'mappings': {'properties': {'rooms': {'type': 'nested'}}}}");
        rest.put(index + "/_doc/1", "{'sold': false, 'rooms': [{'size': 9}, {'size': 30}]}")
                .expect(201);
        rest.put(index + "/_doc/2?refresh=true", "{'sold': true, 'rooms': [{'size': 99}]}")
                .expect(201);
        rest.put(index + "/_alias" + index + "-open", "{'filter': {'term': {'sold': false}}}")
                .expect(200);

        JsonNode hit =
                rest.post(index + "-open/_search", """
                        {'query': {'match_none': {}}, 'aggs': {'all': {'global': {}, 'aggs': {'rooms': {
                          'nested': {'path': 'rooms'},
                          'aggs': {'largest': {'top_hits': {'size': 1, 'sort': {'rooms.size': 'desc'}}}}}}}}}""").expect(200).at("/aggregations/all/rooms/largest/hits/hits/0");

        assertThat(hit.get("_nested")).isEqualTo(json("{'field': 'rooms', 'offset': 1}"));
        assertThat(hit.get("_source")).isEqualTo(json("{'size': 30}"));
    }
}
