package tidemark.search.aggregation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tidemark.search.aggregation.InMemoryShards.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableSet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.json.Json;
import tidemark.core.memory.MemoryBudget;

class RandomAggregationsTest {
    private static final List<JsonNode> HOMES = RandomHomeDocuments.random(new Random(1), 400);
    private static final InMemoryShards ONE = new InMemoryShards();
    private static final InMemoryShards SEVERAL = new InMemoryShards();

    @BeforeAll
    static void index() throws IOException {
        ONE.add(RandomHomeDocuments.MAPPING, 1, HOMES);
        SEVERAL.add(RandomHomeDocuments.MAPPING, 4, HOMES);
    }

    @AfterAll
    static void close() throws IOException {
        ONE.close();
        SEVERAL.close();
    }

    @Test
    void anyTreeGivesThePlainAnswerOnOneShardAndOnSeveral() throws IOException {
        ReferenceAggregations plain = ReferenceAggregations.over(HOMES);
        RandomAggregationRequests requests = new RandomAggregationRequests(new Random(2));
        MemoryBudget budget = new MemoryBudget(1 << 28);
        for (int round = 0; round < 100; round++) {
            JsonNode query = requests.query(0);
            JsonNode aggs = requests.next();
            JsonNode expected = Json.parse(Json.bytes(plain.answer(query, aggs)));

            assertThat(ONE.aggregate(query, aggs, budget))
                    .as("one shard: %s", aggs)
                    .isEqualTo(expected);
            assertThat(SEVERAL.aggregate(query, aggs, budget))
                    .as("several shards: %s", aggs)
                    .isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @CsvSource({"asc, asc, default", "desc, asc, default", "asc, desc, last", "desc, desc, first"})
    void compositePagesVisitEveryCombinationOnceInOrder(String tagOrder, String floorOrder, String missingOrder)
            throws IOException {
        boolean missingFirst = missingOrder.equals("default") ? tagOrder.equals("asc") : missingOrder.equals("first");
        Comparator<String> tags = tagOrder.equals("asc") ? Comparator.naturalOrder() : Comparator.reverseOrder();
        Comparator<JsonNode> order = Comparator.<JsonNode, String>comparing(
                        key -> key.get("tag").textValue(),
                        missingFirst ? Comparator.nullsFirst(tags) : Comparator.nullsLast(tags))
                .thenComparingInt(key -> key.get("floor").asInt() * (floorOrder.equals("asc") ? 1 : -1));
        Map<JsonNode, List<JsonNode>> groups = new TreeMap<>(order);
        for (JsonNode home : HOMES) {
            for (JsonNode tag : ImmutableSet.copyOf(home.has("tag") ? home.get("tag") : json("[null]"))) {
                for (JsonNode floor : ImmutableSet.copyOf(home.path("floor"))) {
                    JsonNode key = Json.object().<ObjectNode>set("tag", tag).set("floor", floor);
                    groups.computeIfAbsent(key, unused -> new ArrayList<>()).add(home);
                }
            }
        }
        List<JsonNode> expected = new ArrayList<>();
        groups.forEach((key, homes) -> expected.add(json("{'key': %s, 'doc_count': %d, 'rooms': {'doc_count': %d}}"
                .formatted(
                        key,
                        homes.size(),
                        homes.stream()
                                .mapToInt(home -> home.path("rooms").size())
                                .sum()))));

        String request = """
                {'page': {'aggs': {'rooms': {'nested': {'path': 'rooms'}}}, 'composite': {'size': 17, 'sources': [
                  {'tag': {'terms': {'field': 'tag', 'order': '%s', 'missing_bucket': true, 'missing_order': '%s'}}},
                  {'floor': {'terms': {'field': 'floor', 'order': '%s'}}}], 'after': AFTER}}}""".formatted(tagOrder, missingOrder, floorOrder);
        for (InMemoryShards shards : List.of(ONE, SEVERAL)) {
            List<JsonNode> visited = new ArrayList<>();
            JsonNode after = null;
            do {
                JsonNode page = shards.aggregate(request.replace("AFTER", String.valueOf(after)))
                        .get("page");
                page.get("buckets").forEach(visited::add);
                after = page.get("after_key");
            } while (after != null);

            assertThat(visited).isEqualTo(expected);
        }
    }

    @Test
    void estimatesStayWithinTheirErrorAndCardinalityIsTheSameOnAnyNumberOfShards() throws IOException {
        long[] seen = HOMES.stream()
                .flatMap(home -> home.path("seen").valueStream())
                .mapToLong(JsonNode::asLong)
                .sorted()
                .toArray();
        String request = """
                {'distinct': {'cardinality': {'field': 'seen', 'precision_threshold': 200}},
                 'median': {'percentiles': {'field': 'seen', 'percents': [50], 'tdigest': {'compression': 20}}},
                 'rank': {'percentile_ranks': {'field': 'seen', 'values': [%d], 'keyed': false, 'tdigest': {'compression': 20}}}}
                """.formatted(seen[seen.length / 4]);

        JsonNode one = ONE.aggregate(request);
        JsonNode several = SEVERAL.aggregate(request);

        assertThat(several.get("distinct")).isEqualTo(one.get("distinct"));
        for (JsonNode answer : List.of(one, several)) {
            assertThat(answer.at("/distinct/value").asDouble() / seen.length).isBetween(0.93, 1.07);
            assertThat(answer.at("/median/values/50.0").asLong())
                    .isBetween(seen[seen.length * 45 / 100], seen[seen.length * 55 / 100]);
            assertThat(answer.at("/rank/values/0/value").asDouble()).isBetween(20.0, 30.0);
        }
    }

    @Test
    void partitionsShareOutEveryTermOnce() throws IOException {
        String request = "{'a': {'terms': {'field': 'street', 'size': 1000, 'include': %s}}}";
        List<JsonNode> shared = new ArrayList<>();
        for (int partition = 0; partition < 3; partition++) {
            String include = "{'partition': %d, 'num_partitions': 3}".formatted(partition);
            JsonNode buckets = SEVERAL.aggregate(request.formatted(include)).at("/a/buckets");
            assertThat(buckets).isNotEmpty();
            buckets.forEach(shared::add);
        }

        assertThat(shared)
                .containsExactlyInAnyOrderElementsOf(
                        ONE.aggregate(request.formatted("null")).at("/a/buckets"));
    }

    @Test
    void aTreeThatOutgrowsTheMemoryBudgetIsRefused() {
        String tree = "{}";
        for (int depth = 0; depth < 25; depth++) {
            tree = "{'a': {'terms': {'field': 'floor', 'size': 1}, 'aggs': %s}}".formatted(tree);
        }
        assertOutgrowsFourMegabytes(json(tree));
    }

    @Test
    void aLongNameRepeatedInEveryBucketCountsAgainstTheBudgetToo() {
        assertOutgrowsFourMegabytes(
                json("{'a': {'terms': {'field': 'seen', 'size': 400}, 'aggs': {'%s': {'max': {'field': 'floor'}}}}}"
                        .formatted("x".repeat(20_000))));
    }

    private static void assertOutgrowsFourMegabytes(JsonNode aggs) {
        assertThatThrownBy(() -> ONE.aggregate(json("{'match_all': {}}"), aggs, new MemoryBudget(4 << 20)))
                .isInstanceOfSatisfying(
                        TidemarkException.class,
                        refusal -> assertThat(refusal.failure().is(ErrorType.CIRCUIT_BREAKING))
                                .isTrue());
    }
}
