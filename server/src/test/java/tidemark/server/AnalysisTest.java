package tidemark.server;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AnalysisTest {
    private final Rest rest = TestNode.rest();

    @Test
    void analyzeUsesTheAnalyzerOfAField() {
        String index = TestNode.newIndex("""
                {'mappings': {'properties': {'text': {'type': 'text', 'analyzer': 'english'},
                  'name': {'type': 'completion', 'analyzer': 'pinyin'}, 'price': {'type': 'long'}}}}""");
        String path = "/" + index + "/_analyze";

        assertThat(rest.post(path, "{'field': 'text', 'text': 'The gardens'}")
                        .json()
                        .findValuesAsText("token"))
                .containsExactly("garden");
        assertThat(rest.post(path, "{'field': 'name', 'text': '海景'}").json().findValuesAsText("token"))
                .containsExactlyInAnyOrder("海景", "haijing", "hj");
        assertThat(rest.post(path, "{'field': 'price', 'text': '1'}")
                        .expect(400)
                        .text())
                .contains("tokenized fields");
    }

    @Test
    void aTextThatDefeatsAnAnalyzerIsRefusedInAWriteAndInAnUpdate() {
        String index = TestNode.newIndex("""
                {'settings': {'analysis': {'analyzer': {'default': {'type': 'pattern', 'pattern': '(.*a){20}b'}}}}}""");
        String costly = "{'title': '" + "a".repeat(60) + "'}";

        assertThat(rest.put(index + "/_doc/1", costly).expect(400).text()).contains("[title]");
        rest.put(index + "/_doc/1", "{'title': 'quiet'}").expect(201);
        rest.post(index + "/_update/1", "{'doc': " + costly + "}").expect(400);

        assertThat(rest.get(index + "/_source/1").at("/title").asText()).isEqualTo("quiet");
    }

    @Test
    void aRemapIsRefusedIfItsAnalyzerWouldLoseAStoredText() {
        String index = TestNode.newIndex("{'mappings': {'properties': {'title': {'type': 'text'}}}}");
        rest.put(index + "/_doc/1?refresh=true", "{'title': '" + "a".repeat(40_000) + "'}")
                .expect(201);

        Rest.Response refusal = rest.post(
                index + "/_remap", "{'mappings': {'properties': {'title': {'type': 'text', 'analyzer': 'keyword'}}}}");

        assertThat(refusal.expect(400).text()).contains("immense term");
    }
}
