package tidemark.server.search;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.server.TestNode.rest;
import static tidemark.server.search.SearchFixtures.add;
import static tidemark.server.search.SearchFixtures.hits;
import static tidemark.server.search.SearchFixtures.ids;
import static tidemark.server.search.SearchFixtures.indexOf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tidemark.core.json.Json;

/** Compares every way of paging with one plain search, and that search with a scan, on seeded random documents. */
class PagingTest {
    private static final int DOCUMENTS = 90;
    private static final List<String> WORDS = List.of("red", "green", "blue", "house", "horse", "mouse");
    private static final List<String> QUERIES = List.of(
            "{'match_all': {}}",
            "{'match': {'text': 'red house'}}",
            "{'match': {'text': {'query': 'houze', 'fuzziness': 2, 'max_expansions': 2}}}",
            "{'bool': {'must': {'match_phrase': {'text': 'red green'}}, 'should': {'term': {'word': 'blue'}}}}");
    private static final List<String> SORTS = List.of(
            "'_score'",
            "{'_score': 'asc'}",
            "'whole'",
            "{'whole': {'order': 'desc', 'missing': '_first'}}",
            "{'whole': {'mode': 'median', 'missing': 3}}",
            "{'real': 'desc'}",
            "{'real': {'mode': 'avg'}}",
            "'word'",
            "{'word': {'order': 'desc', 'missing': 'grey'}}",
            "{'word': {'missing': '_first'}}, {'real': 'desc'}",
            "{'day': {'order': 'desc', 'format': 'yyyy/MM/dd'}}",
            "{'_geo_distance': {'place': [0, 0], 'unit': 'km'}}");
    private static final String EXACT = "?search_type=dfs_query_then_fetch";
    private static final Supplier<List<String>> INDICES =
            Suppliers.memoize(() -> List.of(randomIndex(1), randomIndex(4)));

    static IntStream sorts() {
        return IntStream.range(0, SORTS.size());
    }

    @ParameterizedTest
    @MethodSource("sorts")
    void pagesOfEveryKindAddUpToOnePlainSearchOnAnyNumberOfShards(int seed) {
        String query = QUERIES.get(seed % 2 == 0 ? (seed / 2 + 1) % QUERIES.size() : seed / 2 % 3);
        String tied = "'query': %s, 'sort': [%s]".formatted(query, SORTS.get(seed));
        String unique = "'query': %s, 'sort': [%s, 'number']".formatted(query, SORTS.get(seed));
        int size = 17 + seed;
        List<Integer> onOneShard = ids(page(INDICES.get().getFirst(), unique, DOCUMENTS));
        assertThat(onOneShard).isNotEmpty();

        for (String index : INDICES.get()) {
            List<Integer> withTies = ids(page(index, tied, DOCUMENTS));
            assertThat(byFrom(index, tied, size)).as("from").isEqualTo(withTies);
            assertThat(byScroll(index, tied, size)).as("scroll").isEqualTo(withTies);
            assertThat(byPointInTime(index, tied, size)).as("point in time").isEqualTo(withTies);
            assertThat(bySearchAfter(index, unique, size)).as("search_after").isEqualTo(onOneShard);
        }
    }

    @Test
    void globalScoresAreThoseOfOneShard() {
        for (String query : QUERIES) {
            String body = "'query': %s, 'sort': ['number'], 'track_scores': true".formatted(query);
            JsonNode one = page(INDICES.get().getFirst(), body, DOCUMENTS);
            JsonNode four = page(INDICES.get().getLast(), body, DOCUMENTS);

            assertThat(four.findValues("_score")).isNotEmpty().isEqualTo(one.findValues("_score"));
            assertThat(four.at("/hits/max_score")).isEqualTo(one.at("/hits/max_score"));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 6})
    void slicesShareOutEveryDocumentOnce(int slices) {
        List<Integer> all = new ArrayList<>();
        for (int slice = 0; slice < slices; slice++) {
            List<Integer> part =
                    byScroll(INDICES.get().getLast(), "'slice': {'id': %d, 'max': %d}".formatted(slice, slices), 20);
            assertThat(part).isNotEmpty();
            all.addAll(part);
        }
        assertThat(all).hasSize(DOCUMENTS).doesNotHaveDuplicates();
    }

    @Test
    void collapsingKeepsTheFirstHitOfEachGroupWithTheOthersInside() {
        for (String index : INDICES.get()) {
            String sorted = "'sort': [{'real': 'desc'}, 'number']";
            Map<JsonNode, List<Integer>> groups = new LinkedHashMap<>();
            hits(page(index, sorted, DOCUMENTS))
                    .forEach(hit -> groups.computeIfAbsent(hit.at("/_source/group"), group -> new ArrayList<>())
                            .add(hit.get("_id").asInt()));
            String collapsed =
                    sorted + ", 'collapse': {'field': 'group', 'inner_hits': {'size': 99, %s}}".formatted(sorted);

            assertThat(byFrom(index, collapsed, 3))
                    .isEqualTo(groups.values().stream().map(List::getFirst).toList());
            assertThat(hits(page(index, collapsed, 10)).stream().map(hit -> ids(hit.at("/inner_hits/group"))))
                    .containsExactlyElementsOf(groups.values());
            assertThat(bySearchAfter(index, "'sort': [{'group': 'desc'}], 'collapse': {'field': 'group'}", 2))
                    .hasSameSizeAs(groups.keySet());
        }
    }

    private static JsonNode page(String index, String options, int size) {
        return rest().post(index + "/_search" + EXACT, "{%s, 'size': %d}".formatted(options, size))
                .expect(200)
                .json();
    }

    private static List<Integer> byFrom(String index, String options, int size) {
        AtomicInteger from = new AtomicInteger();
        return follow(
                page(index, options, size), last -> page(index, options + ", 'from': " + from.addAndGet(size), size));
    }

    private static List<Integer> bySearchAfter(String index, String options, int size) {
        return follow(
                page(index, options, size),
                last -> page(
                        index,
                        options + ", 'search_after': " + hits(last).getLast().get("sort"),
                        size));
    }

    private static List<Integer> byPointInTime(String index, String options, int size) {
        JsonNode id = rest().post(index + "/_pit?keep_alive=1m", "").expect(200).at("/id");
        List<Integer> ids = bySearchAfter("", options + ", 'pit': {'id': %s}".formatted(id), size);
        rest().send("DELETE", "/_pit", "{\"id\": %s}".formatted(id)).expect(200);
        return ids;
    }

    private static List<Integer> byScroll(String index, String options, int size) {
        JsonNode first = rest().post(index + "/_search" + EXACT + "&scroll=1m&size=" + size, "{" + options + "}")
                .expect(200)
                .json();
        String scroll = "/_search/scroll/" + first.get("_scroll_id").asText();
        List<Integer> ids = follow(first, last -> rest().get(scroll).expect(200).json());
        rest().delete(scroll).expect(200);
        return ids;
    }

    private static List<Integer> follow(JsonNode first, UnaryOperator<JsonNode> next) {
        return Stream.iterate(first, page -> !hits(page).isEmpty(), next)
                .limit(DOCUMENTS)
                .flatMap(page -> ids(page).stream())
                .toList();
    }

    private static String randomIndex(int shards) {
        Random random = new Random(7);
        List<String> documents = IntStream.range(0, DOCUMENTS)
                .mapToObj(number -> randomDocument(number, random))
                .toList();
        String properties = """
                {'number': {'type': 'integer'}, 'whole': {'type': 'integer'}, 'real': {'type': 'float'},
                 'word': {'type': 'keyword'}, 'group': {'type': 'keyword'}, 'text': {'type': 'text'},
                 'day': {'type': 'date'}, 'place': {'type': 'geo_point'}}""";
        // The documents are indexed in two batches, so that shards have more than one segment.
        String index = indexOf(shards, properties, documents.subList(0, 50).toArray(String[]::new));
        add(index, 50, documents.subList(50, DOCUMENTS));
        return index;
    }

    private static String randomDocument(int number, Random random) {
        Supplier<Object> word = () -> WORDS.get(random.nextInt(WORDS.size()));
        ObjectNode document = Json.object().put("number", number);
        document.set("whole", some(random, 3, () -> random.nextInt(-3, 9)));
        document.set("real", some(random, 3, () -> random.nextInt(20) / 10.0));
        document.set("word", some(random, 2, word));
        document.set("group", some(random, 1, word));
        document.set("day", some(random, 1, () -> "2024-03-1" + random.nextInt(10)));
        document.set("place", some(random, 2, () -> random.nextInt(4) + "," + random.nextInt(4)));
        String text = Stream.generate(word)
                .limit(random.nextInt(1, 12))
                .map(Object::toString)
                .collect(Collectors.joining(" "));
        return document.put("text", text).toString();
    }

    private static JsonNode some(Random random, int most, Supplier<Object> value) {
        return Json.tree(Stream.generate(value).limit(random.nextInt(most + 1)).toList());
    }
}
