package tidemark.search.aggregation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tidemark.core.json.Json;

/** Compares the {@code terms} buckets that are merged from several shards with counts in a plain map. */
class MergedTermsTest {
    private static final String MAPPING =
            "{'properties': {'tag': {'type': 'keyword'}, 'town': {'type': 'keyword'}, 'seen': {'type': 'date'}}}";
    private static final Map<String, Comparator<Map.Entry<String, Long>>> ORDERS = ImmutableMap.of(
            "{'_key': 'asc'}",
            Map.Entry.comparingByKey(),
            "{'_key': 'desc'}",
            Map.Entry.comparingByKey(Comparator.reverseOrder()),
            "{'_count': 'desc'}",
            Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()));

    private record Home(String tag, String town, long seen) {}

    /** Shards choose finer intervals than the answer has, so a bucket of the histogram is a union of theirs. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5, 8})
    void termsBelowTermsBelowJoinedIntervalsAreThoseOfAMap(int shardCount) throws IOException {
        Random random = new Random(shardCount);
        // Each shard has a few hours of its own, and lacks some of the tags.
        List<Home> homes = IntStream.range(0, 25 * shardCount)
                .mapToObj(id -> new Home(
                        "tag" + random.nextInt(20),
                        "town" + random.nextInt(4),
                        id % shardCount * 20_000_000L + random.nextLong(30_000_000)))
                .toList();
        List<JsonNode> documents = Lists.transform(
                homes,
                home -> Json.object()
                        .put("tag", home.tag())
                        .put("town", home.town())
                        .put("seen", home.seen()));
        try (InMemoryShards shards = new InMemoryShards().add(MAPPING, shardCount, documents)) {
            for (String order : ORDERS.keySet()) {
                for (int least = 0; least <= 2; least++) {
                    int size = random.nextInt(1, 25);
                    String tags =
                            "'tags': {'terms': {'field': 'tag', 'size': %d, 'shard_size': 99, 'min_doc_count': %d, 'order': %s}}"
                                    .formatted(size, least, order);
                    JsonNode answer = shards.aggregate("""
                            {%1$s, 'times': {'auto_date_histogram': {'field': 'seen', 'buckets': 3}, 'aggs':
                                {%1$s, 'towns': {'terms': {'field': 'town', 'min_doc_count': 0}, 'aggs': {%1$s}}}}}""".formatted(tags));

                    Expected expected = new Expected(homes, ORDERS.get(order), least, size);
                    expected.assertTags(answer, homes);
                    JsonNode times = answer.at("/times/buckets");
                    assertThat(times).isNotEmpty();
                    for (int i = 0; i < times.size(); i++) {
                        long from = times.get(i).get("key").asLong();
                        long to = times.path(i + 1).path("key").asLong(Long.MAX_VALUE);
                        List<Home> during = matching(homes, home -> home.seen() >= from && home.seen() < to);
                        expected.assertTags(times.get(i), during);
                        assertThat(times.get(i).at("/towns/buckets")).hasSize(4);
                        for (JsonNode town : times.get(i).at("/towns/buckets")) {
                            String name = town.get("key").asText();
                            expected.assertTags(
                                    town, matching(during, home -> home.town().equals(name)));
                        }
                    }
                }
            }
        }
    }

    private static List<Home> matching(List<Home> homes, Predicate<Home> test) {
        return homes.stream().filter(test).toList();
    }

    private record Expected(List<Home> all, Comparator<Map.Entry<String, Long>> order, int least, int size) {
        void assertTags(JsonNode parent, List<Home> inParent) {
            Map<String, Long> counts = new HashMap<>();
            all.forEach(home -> counts.put(home.tag(), 0L));
            inParent.forEach(home -> counts.merge(home.tag(), 1L, Long::sum));

            assertThat(parent.at("/tags/buckets")
                            .valueStream()
                            .map(bucket -> Map.entry(
                                    bucket.get("key").asText(),
                                    bucket.get("doc_count").asLong())))
                    .isEqualTo(counts.entrySet().stream()
                            .filter(count -> count.getValue() >= least)
                            .sorted(order)
                            .limit(size)
                            .toList());
        }
    }
}
