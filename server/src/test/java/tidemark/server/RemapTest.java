package tidemark.server;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.server.Rest.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;

class RemapTest {
    private final Rest rest = TestNode.rest();

    @Test
    void fieldsChangeTheirTypeAndDocumentsKeepTheirRevisions() {
        String index = TestNode.newIndex("""
                {'settings': {'number_of_shards': 6, 'refresh_interval': -1},
                 'mappings': {'properties': {'rooms': {'type': 'nested'}, 'owner': {'type': 'object'}}}}
                """);
        for (int id = 0; id < 12; id++) {
            rest.put(
                            index + "/_doc/" + id + "?routing=r" + id,
                            "{'floor': '" + id
                                    + "', 'rooms': [{'m': 1}, {'m': 2}], 'owner': [{'a': 1, 'b': 1}, {'a': 2, 'b': 2}]}")
                    .expect(201);
        }
        rest.delete(index + "/_doc/11?routing=r11").expect(200);
        rest.post(index + "/_refresh", "").expect(200);
        String all = index + "/_search?size=20&version&seq_no_primary_term&sort=_routing";
        JsonNode before = rest.get(all).expect(200).at("/hits");

        rest.post(index + "/_remap", """
                {'mappings': {'properties': {'floor': {'type': 'integer'}, 'rooms': {'type': 'object'}, 'owner': {'type': 'nested'}}}}
                """).expect(200);

        assertThat(rest.get(all).at("/hits")).isEqualTo(before);
        assertThat(count(index, "{'range': {'floor': {'gte': 9}}}")).isEqualTo(2);
        assertThat(count(index, "{'term': {'rooms.m': 2}}")).isEqualTo(11);
        assertThat(count(index, "{'nested': {'path': 'owner', 'query': {'term': {'owner.a': 2}}}}"))
                .isEqualTo(11);
        assertThat(rest.get(index + "/_remap").json()).isEqualTo(json("{'state': 'completed'}"));
    }

    @Test
    void anAnalyzerIsReplacedAsAWholeAndAnOpenScrollKeepsTheOldOne() {
        String index = TestNode.newIndex("""
                {'settings': {'analysis': {'analyzer': {'titles': {'tokenizer': 'standard', 'filter': ['lowercase']}}}},
                 'mappings': {'properties': {'title': {'type': 'text', 'analyzer': 'titles'}}}}
                """);
        rest.put(index + "/_doc/1", "{'title': 'Sunny flat'}").expect(201);
        rest.put(index + "/_doc/2?refresh", "{'title': 'Sunny loft'}").expect(201);
        String scroll = rest.get(index + "/_search?q=title:sunny&size=1&scroll=1m")
                .at("/_scroll_id")
                .asText();

        rest.post(
                        index + "/_remap",
                        "{'settings': {'analysis': {'analyzer': {'titles': {'tokenizer': 'whitespace'}}}}}")
                .expect(200);

        assertThat(count(index, "{'match': {'title': 'sunny'}}")).isZero();
        assertThat(count(index, "{'match': {'title': 'Sunny'}}")).isEqualTo(2);
        assertThat(rest.post("/_search/scroll", "{'scroll_id': '" + scroll + "'}")
                        .expect(200)
                        .at("/hits/hits/0/_id")
                        .asText())
                .isEqualTo("2");
    }

    @Test
    void aStoredDocumentThatDoesNotFitIsNamedAndNothingChanges() {
        String index = TestNode.newIndex("{'settings': {'number_of_shards': 2}}");
        rest.put(index + "/_doc/mended", "{'floor': 'top'}").expect(201);
        rest.put(index + "/_doc/mended", "{'floor': '9'}").expect(200);
        rest.put(index + "/_doc/odd", "{'floor': 'ground'}").expect(201);
        JsonNode before = rest.get(index).json();
        String toInteger = "{'mappings': {'properties': {'floor': {'type': 'integer'}}}}";

        assertThat(rest.post(index + "/_remap", toInteger)
                        .expect(400)
                        .at("/error/reason")
                        .asText())
                .contains("[odd]", "floor");

        assertThat(rest.get(index).json()).isEqualTo(before);
        rest.put(index + "/_doc/odd", "{'floor': 'cellar'}").expect(200);
        rest.delete(index + "/_doc/odd").expect(200);
        rest.post(index + "/_remap", toInteger).expect(200);
        rest.put(index + "/_doc/odd", "{'floor': 'cellar'}").expect(400);
    }

    @Test
    void aChangeOfSettingsFailsIfItsRemapDoes() {
        String index = TestNode.newIndex("{'mappings': {'properties': {'title': {'type': 'text'}}}}");
        rest.put(index + "/_doc/long", "{'title': '" + "word ".repeat(7_000) + "'}")
                .expect(201);

        Rest.Response refusal = rest.put(
                index + "/_settings?reopen=true", "{'analysis': {'analyzer': {'default': {'tokenizer': 'keyword'}}}}");

        assertThat(refusal.expect(400).text())
                .contains("[long]", "immense term")
                .doesNotContain("word word");
    }

    @Test
    void aRequestThatCannotWorkStartsNothing() {
        String index = TestNode.newIndex("{}");

        for (String body : List.of(
                "{'mapping': {}}",
                "{'mappings': 3}",
                "{'mappings': {'properties': {'a': {'type': 'text', 'analyzer': 'missing'}}}}",
                "{'settings': {'number_of_shards': 2}}",
                "{'settings': {'mapping.total_fields.limit': 0}, 'mappings': {'properties': {'a': {'type': 'long'}}}}")) {
            rest.post(index + "/_remap", body).expect(400);
        }

        assertThat(rest.get(index + "/_remap").json()).isEqualTo(json("{'state': 'none'}"));
        rest.delete(index + "/_remap").expect(404);
        rest.post(index + "-missing/_remap", "{}").expect(404);
    }

    private int count(String index, String query) {
        return rest.post(index + "/_count", "{'query': " + query + "}")
                .expect(200)
                .at("/count")
                .asInt();
    }
}
