package tidemark.server;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.server.Rest.json;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tidemark.core.json.Json;

class IndicesTest {
    private final Rest rest = TestNode.rest();

    @Test
    void anIndexCanBeCreatedFromWhatAnotherShows() {
        String original = TestNode.newIndex("""
                {'settings': {'number_of_shards': 2, 'translog.flush_threshold_period': '30m',
                              'analysis': {'analyzer': {'plain': {'tokenizer': 'standard', 'filter': ['lowercase']}}}},
                 'mappings': {'properties': {'title': {'type': 'text', 'analyzer': 'plain'}}}}""");
        JsonNode shown = rest.get(original).at(original);

        String copy = TestNode.newIndex(shown.toString());

        JsonNode copied = rest.get(copy).at(copy);
        assertThat(copied.get("mappings")).isEqualTo(shown.get("mappings"));
        assertThat(copied.at("/settings/index/analysis")).isEqualTo(shown.at("/settings/index/analysis"));
        assertThat(copied.at("/settings/index/number_of_shards").asText()).isEqualTo("2");
        assertThat(copied.at("/settings/index/uuid")).isNotEqualTo(shown.at("/settings/index/uuid"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            Upper   | {}                                                                   | must be lowercase
            a%23b   | {}                                                                   | must not contain
            refused | {'setings': {}}                                                      | did you mean [settings]
            refused | {'settings': {'analysis.analyzer.a.tokenizer': 'none'}}              | [none]
            refused | {'mappings': {'properties': {'t': {'type': 'text', 'analyzer': 'x'}}}} | analyzer [x]
            refused | {'aliases': {'a': {'filter': {'trem': {'f': 1}}}}}                   | failed to parse filter
            refused | {'aliases': {'refused': {}}}                                         | same name as the alias
            """)
    void aBadDefinitionIsRefusedAndCreatesNothing(String name, String body, String cause) {
        assertThat(rest.put("/" + name, body).expect(400).at("/error/reason").asText())
                .contains(cause);
        rest.send("HEAD", "/" + name, "").expect(404);
    }

    @Test
    void aDefinitionThatCouldNotBeReadBackIsNeverStored() {
        String index = TestNode.newIndex("{}");
        int depth = Json.MAX_DEPTH - 1;

        rest.put(index + "/_alias", "{'alias': '\\ud800'}").expect(400);
        rest.put(index + "/_mapping", "{'_meta': " + "{'a': ".repeat(depth) + "1" + "}".repeat(depth) + "}")
                .expect(400);

        assertThat(rest.get(index).expect(200).at(index + "/mappings")).isEmpty();
    }

    @Test
    void aListOfNoNamesDoesNotDeleteEverything() {
        String index = TestNode.newIndex("{}");

        rest.delete("/,").expect(400);

        rest.get(index).expect(200);
    }

    @Test
    void anIndexCreatedAgainUnderTheSameNameStartsEmpty() {
        String index = TestNode.newIndex("{}");
        rest.put(index + "/_doc/1", "{'price': 1}").expect(201);

        rest.delete(index).expect(200);
        rest.put(index, "{}").expect(200);

        rest.get(index + "/_doc/1").expect(404);
        assertThat(rest.get(index + "/_mapping").at(index + "/mappings")).isEmpty();
    }

    @Test
    void aMappingThatOneOfSeveralIndicesRefusesChangesNone() {
        String free = TestNode.newIndex("{}");
        String taken = TestNode.newIndex("{'mappings': {'properties': {'price': {'type': 'long'}}}}");

        rest.put(free + "," + taken.substring(1) + "/_mapping", "{'properties': {'price': {'type': 'text'}}}")
                .expect(400);

        assertThat(rest.get(free + "/_mapping/field/*").at(free + "/mappings")).isEmpty();
    }

    @Test
    void aSettingThatWouldBreakAnAnalyzerIsRefused() {
        String index = TestNode.newIndex(
                "{'settings': {'max_ngram_diff': 4, 'analysis.tokenizer.t': {'type': 'ngram', 'min_gram': 1, 'max_gram': 5}}}");

        assertThat(rest.put(index + "/_settings", "{'max_ngram_diff': null}")
                        .expect(400)
                        .text())
                .contains("max_ngram_diff");
    }

    @Test
    void aReadOnlyIndexRefusesChangesUntilTheBlockIsLifted() {
        String index = TestNode.newIndex("{'settings': {'blocks.read_only': true}}");
        rest.put(index + "/_doc/1", "{}").expect(403);
        rest.put(index + "/_settings", "{'refresh_interval': '5s'}").expect(403);
        rest.delete(index).expect(403);

        rest.put(index + "/_settings", "{'index.blocks.read_only': null}").expect(200);

        rest.put(index + "/_doc/1", "{}").expect(201);
    }

    @Test
    void aSwapOfAliasesHappensWholeOrNotAtAll() {
        String old = TestNode.newIndex("{'aliases': {'swapped': {}}}").substring(1);
        String fresh = TestNode.newIndex("{}").substring(1);
        String swap = "{'actions': [{'remove': {'index': '" + old
                + "', 'alias': 'swapped'}}, {'add': {'index': 'NEXT', 'alias': 'swapped'}}]}";

        rest.post("/_aliases", swap.replace("NEXT", "no-such-index")).expect(404);
        assertThat(rest.put("/swapped/_doc/1", "{}").at("/_index").asText()).isEqualTo(old);

        rest.post("/_aliases", swap.replace("NEXT", fresh)).expect(200);
        assertThat(rest.put("/swapped/_doc/1", "{}").at("/_index").asText()).isEqualTo(fresh);
    }

    @Test
    void aMissingAliasIsReportedBesideThoseFound() {
        String index = TestNode.newIndex("{'aliases': {'listed-a': {}, 'listed-b': {}}}");

        Rest.Response reply = rest.get("/_alias/unlisted,listed-*,-listed-b").expect(404);

        assertThat(reply.at("/error").asText()).isEqualTo("alias [unlisted] missing");
        assertThat(reply.at(index + "/aliases")).isEqualTo(json("{'listed-a': {}}"));
    }

    @Test
    void anIndexThatAWriteCreatesGetsItsTemplates() {
        rest.put(
                        "/_component_template/priced",
                        "{'template': {'mappings': {'properties': {'price': {'type': 'short'}, 'area': {'type': 'short'}}}}}")
                .expect(200);
        rest.put("/_index_template/templated", """
                {'index_patterns': 'templated-*', 'composed_of': ['priced'],
                 'template': {'mappings': {'properties': {'price': {'type': 'double'}}}, 'aliases': {'all-{index}': {}}}}""").expect(200);

        rest.put("/templated-1/_doc/1", "{'price': 1}").expect(201);

        assertThat(rest.get("/all-templated-1/_mapping").at("/templated-1/mappings/properties"))
                .isEqualTo(json("{'area': {'type': 'short'}, 'price': {'type': 'double'}}"));
    }

    @Test
    void aTemplateFromWhichNoIndexCouldBeMadeIsRefusedAtOnce() {
        rest.put(
                        "/_template/broken",
                        "{'index_patterns': 'broken-*', 'mappings': {'properties': {'a': {'type': 'x'}}}}")
                .expect(400);

        rest.get("/_template/broken").expect(404);
    }

    @Test
    void theQuestionOfThePythonReindexHelperGetsNotFound() {
        rest.get("/_data_stream" + TestNode.newIndex("{}") + "?expand_wildcards=all")
                .expect(404);
    }
}
