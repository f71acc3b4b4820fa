package tidemark.search.field;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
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
import tidemark.search.shard.ShardedIndex;

/** A dynamically mapped field keeps numbers apart that a float or a double would round together. */
class DynamicFloatFieldTest {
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

    @Test
    void aDocumentWithSeveralValuesIsSortedAndCountedByEach() throws IOException {
        ShardedIndex index = indexOf(1, List.of("[1152921504606846977, 1152921504606846980]"));
        index.put("b", "{'n': [0.5, 1152921504606846979, 1152921504606846979]}");

        assertThat(ids(index, "'sort': {'n': 'asc'}")).containsExactly("b", "a");
        assertThat(ids(index, "'sort': {'n': 'desc'}")).containsExactly("a", "b");
        assertThat(ids(index, "'sort': {'n': {'mode': 'median'}}")).containsExactly("a", "b");
        assertThat(search(index, "'aggs': {'a': {'value_count': {'field': 'n'}}}")
                        .at("/aggregations/a/value")
                        .asInt())
                .isEqualTo(5);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFloatEqualsTheSameNumberInAGuessedField(boolean globalScores) {
        ShardedIndex declared = ShardedIndex.of(1, "{'n': {'type': 'float'}}");
        ShardedIndex guessed = ShardedIndex.of(1, "{}");
        List<String> prices = List.of("0.1", "0.1", "0.1", "19.99", "19.99", "19.99");
        for (int i = 0; i < prices.size(); i++) {
            (i % 2 == 0 ? declared : guessed).put(String.valueOf(i), "{'n': " + prices.get(i) + ", 'i': " + i + "}");
        }
        ShardedIndex.Searcher both = declared.query().and(guessed).globalScores(globalScores);

        JsonNode found = both.search("""
                {'aggs': {
                  'terms': {'terms': {'field': 'n'}},
                  'composite': {'composite': {'sources': [{'n': {'terms': {'field': 'n'}}}]}},
                  'distinct': {'cardinality': {'field': 'n'}},
                  'range': {'range': {'field': 'n', 'ranges': [{'from': 0.1, 'to': 19.99}]}}}}
                """).at("/aggregations");
        assertThat(found.at("/terms/buckets").findValuesAsText("key")).containsExactly("0.1", "19.99");
        assertThat(found.at("/composite/buckets").findValuesAsText("n")).containsExactly("0.1", "19.99");
        assertThat(found.at("/distinct/value").asInt()).isEqualTo(2);
        assertThat(found.at("/range/buckets/0/doc_count").asInt()).isEqualTo(3);
        String after = "[0, 0]";
        for (int i = 0; i < prices.size(); i++) {
            JsonNode hit = both.search("{'size': 1, 'sort': ['n', 'i'], 'search_after': " + after + "}")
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
    void aggregationsThatLookBeyondTheQuerySeeEveryLargeNumber() throws IOException {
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
    void everyReadTellsTheNumbersApart(List<String> arrival) throws IOException {
        ShardedIndex index = indexOf(3, arrival);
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

    /** A document's id is its number, or "a" for an array. Each gets its own segment. */
    private static ShardedIndex indexOf(int shards, List<String> numbers) throws IOException {
        ShardedIndex index = ShardedIndex.of(shards, "{}");
        for (String n : numbers) {
            index.put(n.startsWith("[") ? "a" : n, "{'n': " + n + "}");
            index.flush();
        }
        return index;
    }

    private static List<String> matches(ShardedIndex index, String query) {
        return ids(index, "'sort': 'n', 'query': " + query);
    }

    private static List<String> ids(ShardedIndex index, String options) {
        return search(index, options).at("/hits/hits").findValuesAsText("_id");
    }

    private static JsonNode search(ShardedIndex index, String options) {
        return index.search("{'size': 50, " + options + "}");
    }
}
