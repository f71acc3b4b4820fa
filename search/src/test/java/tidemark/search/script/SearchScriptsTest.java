package tidemark.search.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static tidemark.search.shard.ShardedIndex.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tidemark.core.error.Failure;
import tidemark.core.error.TidemarkException;
import tidemark.search.shard.ShardedIndex;

/** In these scripts, a backtick stands for a single quote. */
class SearchScriptsTest {
    private static final String RUNTIME = """
            'runtime_mappings': {
              'twice': {'type': 'long', 'script': 'emit(doc.price.value * 2)'},
              'size': {'type': 'keyword', 'script': 'emit(doc.twice.value > 500 ? `big` : `small`)'},
              'town': {'type': 'keyword', 'script': 'if (params._source.town != null) emit(params._source.town.toUpperCase())'},
              'later': {'type': 'date', 'script': 'emit(doc.seen.value.plusDays(1).toInstant().toEpochMilli())'},
              'note': {'type': 'double'}}""";

    private final ShardedIndex homes = ShardedIndex.of(
            2,
            """
            {'price': {'type': 'long'}, 'town': {'type': 'keyword'}, 'seen': {'type': 'date'}, 'note': {'type': 'text'},
             'rooms': {'type': 'nested', 'properties': {'area': {'type': 'integer'}}},
             'v': {'type': 'dense_vector', 'dims': 2}, 'b': {'type': 'dense_vector', 'element_type': 'bit', 'dims': 8}}""",
            "{'price': 100, 'town': 'bay', 'seen': '2024-05-01', 'note': '1.5', 'v': [3, 4], 'b': [7], 'rooms': [{'area': 9}, {'area': 30}]}",
            "{'price': 300, 'town': 'hill', 'seen': '2024-05-02', 'note': 'none', 'v': [1, 0], 'b': [0], 'rooms': [{'area': 20}]}",
            "{'price': 200, 'seen': '2024-05-03', 'v': [0, 2], 'b': [1]}");

    private static String quoted(String body) {
        return body.replace("`", "\\u0027");
    }

    private JsonNode search(String body) {
        return homes.search(quoted("{" + body + "}"));
    }

    private String ids(String body) {
        return String.join("", homes.ids(quoted("{" + body + "}")));
    }

    private Failure failure(String body) {
        return catchThrowableOfType(TidemarkException.class, () -> search(body)).failure();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiterString = " @ ", quoteCharacter = '"', textBlock = """
            doc.price.value * _score / params.k @ 50
            saturation(doc.price.value, 300) @ 0.25
            sigmoid(doc.price.value, 300, 2) @ 0.1
            decayNumericGauss(300, 100, 0, 0.5, doc.price.value) @ 0.0625
            decayDateLinear(`2024-05-02`, `2d`, `0`, 0.5, doc.seen.value) @ 0.75
            $(`absent`, 4) + field(`price`).get(0) @ 104
            params._source.rooms.stream().mapToInt(room -> room.area).sum() @ 39
            cosineSimilarity(params.v, `v`) @ 0.6
            dotProduct(params.v, `v`) @ 6
            l1norm(params.v, `v`) @ 5
            l2norm([0, 0], `v`) + doc.v.magnitude + doc.v.vectorValue[0] @ 13
            hamming([1], `b`) @ 2
            doc.seen.value.plusDays(1).dayOfWeek.value + doc.seen.value.year @ 2028
            doc.town.value.toUpperCase() + 1 == `BAY1` && doc.town.value.startsWith(`b`) ? 3 : 1 @ 3
            """)
    void aScriptScoresADocument(String source, double score) {
        JsonNode hit = search(
                        "'explain': true, 'query': {'script_score': {'query': {'ids': {'values': ['0']}}, 'script': {'source': '%s', 'params': {'k': 2, 'v': [2, 0]}}}}"
                                .formatted(source))
                .at("/hits/hits/0");

        assertThat(hit.path("_score").asDouble()).isCloseTo(score, Offset.offset(1e-5));
        assertThat(hit.at("/_explanation/value")).isEqualTo(hit.path("_score"));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiterString = " @ ", quoteCharacter = '"', textBlock = """
            {'script': {'script': 'doc.price.value > 150'}} @ 0
            {'script_score': {'query': {'match_all': {}}, 'script': 'doc.price.value', 'min_score': 250}} @ 02
            {'function_score': {'script_score': {'script': 'doc.price.value'}, 'min_score': 250}} @ 02
            """)
    void anExcludingScriptDoesNotRunOnNestedObjects(String excluded, String expected) {
        assertThat(ids("'sort': 'price', 'query': {'bool': {'must_not': " + excluded + "}}"))
                .isEqualTo(expected);
    }

    @Test
    void runtimeFieldsThatEachReadManyOthersAreComputedOnce() {
        StringJoiner fields = new StringJoiner(", ");
        for (int level = 0; level < 5; level++) {
            String script = level == 0
                    ? "emit(1)"
                    : "long sum = 0; for (int i = 0; i < 100; i++) { sum += doc[`f%d_` + i].value } emit(sum)"
                            .formatted(level - 1);
            for (int i = 0; i < 100; i++) {
                fields.add("'f%d_%d': {'type': 'long', 'script': '%s'}".formatted(level, i, script));
            }
        }

        assertThat(search("'size': 1, 'fields': ['f4_0'], 'runtime_mappings': {" + fields + "}")
                        .at("/hits/hits/0/fields/f4_0"))
                .isEqualTo(json("[100000000]"));
    }

    @Test
    void percentilesRefuseAResultThatIsNotANumber() {
        assertThat(failure("'aggs': {'a': {'percentiles': {'script': '0.0 / 0'}}}")
                        .reason())
                .contains("need finite numbers");
    }

    @Test
    void aScriptSortMayKeepOnlySoMuchText() {
        ShardedIndex many =
                ShardedIndex.of(1, "{}", Collections.nCopies(1200, "{}").toArray(String[]::new));
        String sort =
                "{'size': %d, 'sort': {'_script': {'type': 'string', 'script': {'source': 'params.text', 'params': {'text': '%s'}}}}}";
        String text = "x".repeat(30_000);

        assertThat(many.ids(sort.formatted(10, text))).hasSize(10);
        assertThat(catchThrowableOfType(TidemarkException.class, () -> many.ids(sort.formatted(1200, text))))
                .hasMessageContaining("[_script] sort keeps would take over [32mb]");
    }

    @Test
    void scriptsFilterSortAndComputeFields() {
        assertThat(
                        ids(
                                "'query': {'script_score': {'query': {'match_all': {}}, 'script': 'doc.price.value', 'boost': 2, 'min_score': 400}}"))
                .isEqualTo("12");
        assertThat(
                        ids(
                                "'query': {'script': {'script': 'doc.price.value < 300'}}, 'sort': {'_script': {'type': 'number', 'script': '-doc.price.value'}}"))
                .isEqualTo("20");
        assertThat(
                        ids(
                                "'sort': {'_script': {'type': 'string', 'order': 'desc', 'script': '$(`town`, `city`)'}}, 'search_after': ['hill']"))
                .isEqualTo("20");
        assertThat(
                        ids(
                                "'sort': {'_script': {'type': 'number', 'mode': 'max', 'nested': {'path': 'rooms'}, 'script': 'doc[`rooms.area`].value'}}"))
                .isEqualTo("102");
        assertThat(
                        ids(
                                "'query': {'function_score': {'script_score': {'script': 'doc.price.value'}}}, 'sort': {'_script': {'type': 'number', 'script': '_score'}}"))
                .isEqualTo("021");
        assertThat(
                        ids(
                                "'sort': 'price', 'query': {'terms_set': {'town': {'terms': ['bay', 'hill'], 'minimum_should_match_script': {'source': 'doc.price.value / 200 * params.num_terms'}}}}"))
                .isEqualTo("0");
        assertThat(search(
                                "'sort': 'price', 'script_fields': {'a': {'script': '[doc.seen.value, [`k`: null]]'}, 'b': {'script': '1 / 0', 'ignore_failure': true}}")
                        .at("/hits/hits/0/fields"))
                .isEqualTo(json("{'a': ['2024-05-01T00:00:00.000Z', {'k': null}]}"));
    }

    @Test
    void aScriptInAnAggregationFailsOnlyOnTheDocumentsThatReachIt() {
        String towns = "'towns': {'terms': {'script': 'doc.town.value + `!`', 'order': {'_key': 'desc'}}}";

        assertThat(search("'aggs': {'known': {'filter': {'exists': {'field': 'town'}}, 'aggs': {" + towns + "}}}")
                        .at("/aggregations/known/towns/buckets")
                        .findValuesAsText("key"))
                .containsExactly("hill!", "bay!");
        assertThat(failure("'aggs': {" + towns + "}").cause().reason()).contains("doesn't have a value");
    }

    @Test
    void aggregationsTakeScriptsAndValueScripts() {
        JsonNode aggregations = search("""
                'aggs': {'sum': {'sum': {'script': 'doc.price.value / 8.0'}}, 'max': {'max': {'field': 'price', 'script': '-_value'}},
                  'count': {'scripted_metric': {'init_script': 'state.n = 0', 'map_script': 'state.n += doc.price.value * 0.015', 'combine_script': 'state.n', 'reduce_script': 'states.sum()'}},
                  'total': {'scripted_metric': {'params': {'k': 2}, 'init_script': 'state.all = []', 'map_script': 'state.all.add(doc.price.value * params.k)',
                    'combine_script': 'state.all.sum()', 'reduce_script': 'states.sum()'}}}""").path("aggregations");

        assertThat(aggregations)
                .isEqualTo(
                        json(
                                "{'sum': {'value': 75.0}, 'max': {'value': -100.0}, 'count': {'value': 8.0}, 'total': {'value': 1200.0}}"));
    }

    @Test
    void runtimeFieldsActAsMappedOnesAndHideThem() {
        assertThat(ids(RUNTIME + ", 'query': {'range': {'twice': {'gte': 400}}}, 'sort': {'later': 'desc'}"))
                .isEqualTo("21");
        assertThat(ids(RUNTIME + ", 'query': {'term': {'town': 'bay'}}")).isEmpty();
        assertThat(ids(RUNTIME + ", 'query': {'wildcard': {'town': '*L'}}")).isEqualTo("1");
        assertThat(ids(RUNTIME + ", 'query': {'exists': {'field': 'note'}}")).isEqualTo("0");
        assertThat(ids(RUNTIME + ", 'sort': ['size', 'town']")).isEqualTo("102");
        JsonNode reply = search(
                RUNTIME
                        + ", 'sort': 'twice', 'fields': ['town', 'note', {'field': 'later', 'format': 'yyyy-MM-dd'}], 'aggs': {'sizes': {'terms': {'field': 'size'}, 'aggs': {'sum': {'sum': {'field': 'twice'}}}}}");
        assertThat(reply.at("/hits/hits/0/fields"))
                .isEqualTo(json("{'town': ['BAY'], 'note': [1.5], 'later': ['2024-05-02']}"));
        assertThat(reply.at("/aggregations/sizes/buckets/0"))
                .isEqualTo(json("{'key': 'small', 'doc_count': 2, 'sum': {'value': 600.0}}"));
    }

    @Test
    void noCacheConfusesTwoDefinitionsOfOneRuntimeField() {
        ShardedIndex.Searcher searcher = homes.query();
        for (int shift = 0; shift < 20; shift++) {
            JsonNode reply = searcher.search("""
                    {'size': 0, 'runtime_mappings': {'price': {'type': 'long', 'script': 'emit(%d)'}, 'town': {'type': 'keyword', 'script': 'emit(String.valueOf(doc.price.value))'}},
                     'query': {'bool': {'filter': {'range': {'price': {'lt': 10}}}}}, 'aggs': {'towns': {'terms': {'field': 'town'}}}}""".formatted(shift));

            assertThat(reply.at("/aggregations/towns/buckets").findValuesAsText("key"))
                    .isEqualTo(shift < 10 ? List.of("" + shift) : List.of());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " @ ", textBlock = """
            long @ field @ emit(7)
            long @ alias @ emit(7)
            keyword @ field @ emit(`7`)
            keyword @ alias @ emit(`7`)
            """)
    void aRuntimeFieldNeitherReadsNorFillsTheCachesOfTheFieldThatItHides(String type, String name, String script) {
        // The segment is large enough for its columns to be decoded, which a few searches bring about.
        ShardedIndex.Searcher searcher = ShardedIndex.of(
                        1,
                        "{'field': {'type': '%s'}, 'alias': {'type': 'alias', 'path': 'field'}}".formatted(type),
                        IntStream.range(0, 1200)
                                .mapToObj(id -> "{'field': " + id % 3 + "}")
                                .toArray(String[]::new))
                .query();
        // The inner aggregation makes the search read every document's value.
        String plain =
                "'size': 1, 'aggs': {'t': {'terms': {'field': '%1$s'}, 'aggs': {'n': {'cardinality': {'field': '%1$s'}}}}}"
                        .formatted(name);
        String hiding =
                plain + ", 'runtime_mappings': {'field': {'type': '%s', 'script': '%s'}}".formatted(type, script);

        for (int search = 0; search < 24; search++) {
            boolean hides = search / 8 != 1;
            JsonNode buckets = searcher.search(quoted("{" + (hides ? hiding : plain) + "}"))
                    .at("/aggregations/t/buckets");

            assertThat(buckets.valueStream().map(bucket -> bucket.get("key").asText() + ": " + bucket.get("doc_count")))
                    .isEqualTo(hides ? List.of("7: 1200") : List.of("0: 400", "1: 400", "2: 400"));
        }
    }

    @Test
    void aRandomResultIsNeverCached() {
        ShardedIndex.Searcher searcher = homes.query();
        String body = "{'size': 0, 'aggs': {'sum': {'sum': {'script': 'Math.random()'}}}}";

        assertThat(searcher.search(body)).isNotEqualTo(searcher.search(body));
    }

    @Test
    void scriptsCannotKeepStateOrReadEachOtherInACycle() {
        assertThat(failure("'script_fields': {'a': {'script': {'source': 'params.l.add(1)', 'params': {'l': []}}}}")
                        .cause()
                        .reason())
                .contains("read-only");
        assertThat(failure(
                                "'fields': ['a'], 'runtime_mappings': {'a': {'type': 'long', 'script': 'emit(doc.b.value)'}, 'b': {'type': 'long', 'script': 'emit(doc.a.value)'}}")
                        .cause()
                        .reason())
                .contains("a -> b -> a");
        assertThat(failure("'query': {'script': {'script': 'long n = 0; while (n >= 0) { n++; } return true'}}")
                        .cause()
                        .reason())
                .contains("steps");
    }
}
