package tidemark.search.aggregation.metric;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.search.shard.ShardedIndex.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tidemark.search.shard.ShardedIndex;

class TopHitsAggregationTest {
    private record Home(String id, List<Integer> lines, int price) {}

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void eachBucketShowsItsCheapestHomesOnAnyNumberOfShards(int shards) {
        Random random = new Random(5);
        List<Home> homes = IntStream.range(0, 200)
                .mapToObj(id -> new Home("h" + id, List.of(random.nextInt(9), random.nextInt(9)), random.nextInt(20)))
                .toList();
        ShardedIndex index = ShardedIndex.of(shards, "{}");
        homes.forEach(home -> index.put(
                home.id(), "{'id': '%s', 'line': %s, 'price': %d}".formatted(home.id(), home.lines(), home.price())));

        JsonNode buckets = index.search("""
                        {'size': 0, 'aggs': {'lines': {'terms': {'field': 'line', 'size': 4}, 'aggs': {'cheap':
                          {'top_hits': {'from': 1, 'size': 4, 'sort': ['price', {'id.keyword': 'desc'}]}}}}}}""").at("/aggregations/lines/buckets");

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
        ShardedIndex index = ShardedIndex.of(2, "{}");
        index.put("1", "{'title': 'sea view and a long walk to the sea', 'price': 1.50}");
        index.put("2", "{'title': 'garden'}");
        index.put("3", "{'title': 'by the sea'}");

        String answer = index.query().typedKeys().text("""
                        {'query': {'match': {'title': 'sea'}}, 'highlight': {'fields': {'title': {}}},
                         'aggs': {'best': {'top_hits': {'highlight': {'fields': {'title': {}}}}}}}""");

        assertThat(json(answer).at("/aggregations/top_hits#best/hits"))
                .isEqualTo(json(answer).at("/hits"));
        assertThat(answer.substring(answer.indexOf("top_hits#best"))).contains("1.50");
    }

    @Test
    void insideNestedTheHitsAreTheObjectsAndGlobalKeepsToAFilteredAlias() {
        ShardedIndex index = ShardedIndex.of(
                1,
                "{'rooms': {'type': 'nested'}}",
                "{'sold': false, 'rooms': [{'size': 9}, {'size': 30}]}",
                "{'sold': true, 'rooms': [{'size': 99}]}");
        ShardedIndex.Searcher unsold = index.query().aliasFilter("{'term': {'sold': false}}");

        JsonNode hit = unsold.search("""
                        {'query': {'match_none': {}}, 'aggs': {'all': {'global': {}, 'aggs': {'rooms': {
                          'nested': {'path': 'rooms'},
                          'aggs': {'largest': {'top_hits': {'size': 1, 'sort': {'rooms.size': 'desc'}}}}}}}}}""").at("/aggregations/all/rooms/largest/hits/hits/0");

        assertThat(hit.get("_nested")).isEqualTo(json("{'field': 'rooms', 'offset': 1}"));
        assertThat(hit.get("_source")).isEqualTo(json("{'size': 30}"));
    }
}
