package tidemark.server.search;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tidemark.server.Rest;
import tidemark.server.TestNode;

/** A dynamically mapped field keeps numbers apart that a float or a double would round together. */
class LargeNumbersTest {
    private static final List<String> ASCENDING = List.of(
            "-18446744073709551617",
            "-1152921504606846978",
            "-1152921504606846977",
            "-3",
            "0.5",
            "1234567.88",
            "1234567.89",
            "16777216",
            "16777217",
            "9007199254740991",
            "9007199254740992",
            "9007199254740993",
            "1152921504606846976",
            "1152921504606846977",
            "1152921504606846978",
            "9223372036854775807",
            "9223372036854775808",
            "18446744073709551614",
            "18446744073709551615");

    private final Rest rest = TestNode.rest();

    @Test
    void deletingOneIdLeavesItsNeighbourAfterAFractionHasWidenedTheField() {
        String index = indexOf(1, List.of("1152921504606846977", "1152921504606846978", "0.5"));

        Rest.Response deletion =
                rest.post(index + "/_delete_by_query?refresh=true", "{'query': {'term': {'n': 1152921504606846977}}}");

        assertThat(deletion.at("/deleted").asInt()).isOne();
        assertThat(ids(index, "'sort': 'n'")).containsExactly("0.5", "1152921504606846978");

        rest.post(index + "/_remap", "{'mappings': {'properties': {'other': {'type': 'keyword'}}}}")
                .expect(200);
        assertThat(matches(index, "{'term': {'n': 1152921504606846977}}")).isEmpty();
        assertThat(matches(index, "{'term': {'n': 1152921504606846978}}")).hasSize(1);
    }

    @Test
    void aDocumentWithSeveralValuesIsSortedAndCountedByEach() {
        String index = indexOf(1, List.of("[1152921504606846977, 1152921504606846980]"));
        rest.put(index + "/_doc/b?refresh=true", "{'n': [0.5, 1152921504606846979, 1152921504606846979]}");

        assertThat(ids(index, "'sort': {'n': 'asc'}")).containsExactly("b", "a");
        assertThat(ids(index, "'sort': {'n': 'desc'}")).containsExactly("a", "b");
        assertThat(ids(index, "'sort': {'n': {'mode': 'median'}}")).containsExactly("a", "b");
        assertThat(search(index, "'aggs': {'a': {'value_count': {'field': 'n'}}}")
                        .at("/aggregations/a/value")
                        .asInt())
                .isEqualTo(5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"query_then_fetch", "dfs_query_then_fetch"})
    void aFloatEqualsTheSameNumberInAGuessedField(String type) {
        String declared = TestNode.newIndex("{'mappings': {'properties': {'n': {'type': 'float'}}}}");
        String guessed = TestNode.newIndex("{}");
        List<String> prices = List.of("0.1", "0.1", "0.1", "19.99", "19.99", "19.99");
        for (int i = 0; i < prices.size(); i++) {
            rest.put(
                            (i % 2 == 0 ? declared : guessed) + "/_doc/" + i + "?refresh=true",
                            "{'n': " + prices.get(i) + ", 'i': " + i + "}")
                    .expect(201);
        }
        String both = declared + "," + guessed.substring(1) + "/_search?search_type=" + type;

        JsonNode found = rest.post(both, """
                {'aggs': {
                  'terms': {'terms': {'field': 'n'}},
                  'composite': {'composite': {'sources': [{'n': {'terms': {'field': 'n'}}}]}},
                  'distinct': {'cardinality': {'field': 'n'}},
                  'range': {'range': {'field': 'n', 'ranges': [{'from': 0.1, 'to': 19.99}]}}}}
                """).expect(200).at("/aggregations");
        assertThat(found.at("/terms/buckets").findValuesAsText("key")).containsExactly("0.1", "19.99");
        assertThat(found.at("/composite/buckets").findValuesAsText("n")).containsExactly("0.1", "19.99");
        assertThat(found.at("/distinct/value").asInt()).isEqualTo(2);
        assertThat(found.at("/range/buckets/0/doc_count").asInt()).isEqualTo(3);
        String after = "[0, 0]";
        for (int i = 0; i < prices.size(); i++) {
            JsonNode hit = rest.post(both, "{'size': 1, 'sort': ['n', 'i'], 'search_after': " + after + "}")
                    .expect(200)
                    .at("/hits/hits/0");
            assertThat(hit.path("_id").asText()).isEqualTo(String.valueOf(i));
            after = hit.get("sort").toString();
        }
        assertThat(search(declared, "'aggs': {'a': {'max': {'field': 'n'}}}")
                        .at("/aggregations/a/value")
                        .asDouble())
                .isEqualTo((double) 19.99f);
    }

    @Test
    void aggregationsThatLookBeyondTheQuerySeeEveryLargeNumber() {
        List<String> numbers = List.of("0.5", "1152921504606846977", "1152921504606846978");

        JsonNode found = search(indexOf(1, numbers), """
                'query': {'term': {'n': 1152921504606846978}},
                'aggs': {
                  'matched': {'terms': {'field': 'n'}},
                  'empty': {'terms': {'field': 'n', 'min_doc_count': 0}},
                  'all': {'global': {}, 'aggs': {'n': {'cardinality': {'field': 'n'}}}}}
                """).at("/aggregations");

        assertThat(found.at("/matched/buckets").findValuesAsText("key")).containsExactly("1152921504606846978");
        assertThat(found.at("/empty/buckets").findValuesAsText("key")).hasSameElementsAs(numbers);
        assertThat(found.at("/all/n/value").asInt()).isEqualTo(3);
    }

    static Stream<List<String>> arrivals() {
        return Stream.of(
                startingWith("0.5"),
                startingWith("1152921504606846977", "-1152921504606846977", "9223372036854775807", "-3"));
    }

    @ParameterizedTest
    @MethodSource("arrivals")
    void everyReadTellsTheNumbersApart(List<String> arrival) {
        String index = indexOf(3, arrival);
        int count = ASCENDING.size();

        for (int i = 0; i < count; i++) {
            String n = ASCENDING.get(i);
            assertThat(matches(index, "{'term': {'n': " + n + "}}")).containsExactly(n);
            assertThat(matches(index, "{'terms': {'n': ['" + n + "', 7]}}")).containsExactly(n);
            assertThat(matches(index, "{'range': {'n': {'gt': " + n + "}}}"))
                    .isEqualTo(ASCENDING.subList(i + 1, count));
            assertThat(matches(index, "{'range': {'n': {'gte': -3, 'lte': " + n + "}}}"))
                    .isEqualTo(ASCENDING.subList(3, Math.max(3, i + 1)));
            assertThat(ids(index, "'sort': {'n': 'desc'}, 'search_after': [" + n + "]"))
                    .isEqualTo(ASCENDING.subList(0, i).reversed());
        }

        JsonNode hits = search(index, "'sort': 'n', 'fields': ['n'], 'collapse': {'field': 'n'}, 'stored_fields': []")
                .at("/hits/hits");
        assertAllAscending(hits, "/sort/0");
        assertAllAscending(hits, "/fields/n/0");
        assertAllAscending(search(index, "'sort': 'n', 'fields': ['n']").at("/hits/hits"), "/fields/n/0");
        assertAllAscending(
                search(index, "'sort': 'n', 'docvalue_fields': ['n']").at("/hits/hits"), "/fields/n/0");

        JsonNode aggregations = search(index, """
                'aggs': {
                  'terms': {'terms': {'field': 'n', 'size': 50, 'order': {'_key': 'asc'}}},
                  'one': {'terms': {'field': 'n', 'include': [1152921504606846977]}},
                  'composite': {'composite': {'size': 50, 'sources': [{'n': {'terms': {'field': 'n'}}}]}},
                  'rest': {'composite': {'sources': [{'n': {'terms': {'field': 'n'}}}], 'after': {'n': 18446744073709551614}}},
                  'distinct': {'cardinality': {'field': 'n'}},
                  'range': {'range': {'field': 'n', 'ranges': [{'from': 1152921504606846977, 'to': 9223372036854775808}]}}}
                """).at("/aggregations");
        assertAllAscending(aggregations.at("/terms/buckets"), "/key");
        assertAllAscending(aggregations.at("/composite/buckets"), "/key/n");
        assertThat(aggregations.at("/one/buckets").findValuesAsText("key")).containsExactly("1152921504606846977");
        assertThat(aggregations.at("/rest/buckets").findValuesAsText("n")).containsExactly("18446744073709551615");
        assertThat(aggregations.at("/distinct/value").asInt()).isEqualTo(count);
        assertThat(aggregations.at("/range/buckets/0/doc_count").asInt()).isEqualTo(3);
    }

    private static void assertAllAscending(JsonNode items, String pointer) {
        assertThat(items.valueStream().map(item -> item.at(pointer).decimalValue()))
                .usingElementComparator(BigDecimal::compareTo)
                .isEqualTo(ASCENDING.stream().map(BigDecimal::new).toList());
    }

    private static List<String> startingWith(String... first) {
        List<String> all = new ArrayList<>(ASCENDING);
        Collections.shuffle(all, new Random(1));
        return Stream.concat(Stream.of(first), all.stream()).distinct().toList();
    }

    /** A document's id is its number, or "a" for an array. Each is searchable before the next is sent. */
    private String indexOf(int shards, List<String> numbers) {
        String index = TestNode.newIndex("{'settings': {'number_of_shards': " + shards + "}}");
        for (String n : numbers) {
            rest.put(index + "/_doc/" + (n.startsWith("[") ? "a" : n) + "?refresh=true", "{'n': " + n + "}")
                    .expect(201);
        }
        return index;
    }

    private List<String> matches(String index, String query) {
        return ids(index, "'sort': 'n', 'query': " + query);
    }

    private List<String> ids(String index, String options) {
        return search(index, options).at("/hits/hits").findValuesAsText("_id");
    }

    private Rest.Response search(String index, String options) {
        return rest.post(index + "/_search", "{'size': 50, " + options + "}").expect(200);
    }
}
