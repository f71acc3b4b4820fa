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
    void highlightsFallOnTheCharactersThatMatched() {
        String index = indexOf(
                "{'type': 'text', 'analyzer': 'chinese', 'fields': {'pinyin': {'type': 'text', 'analyzer': 'pinyin'}}}",
                "上海，无敌海景，近银行");

        assertThat(highlight(index, "title", "海景")).isEqualTo("上海，无敌<em>海景</em>，近银行");
        assertThat(highlight(index, "title", "無敵海井")).isEqualTo("上海，<em>无敌海景</em>，近银行");
        assertThat(highlight(index, "title.pinyin", "yinhang")).isEqualTo("上海，无敌海景，近<em>银行</em>");
        assertThat(highlight(index, "title.pinyin", "hj")).isEqualTo("上海，无敌<em>海景</em>，近银行");
    }

    @Test
    void aChineseSearchAnalyzerAlsoReadsAFieldThatHoldsNoPairs() {
        String index = indexOf("{'type': 'text', 'analyzer': 'standard', 'search_analyzer': 'ik_smart'}", "海景");

        assertThat(highlight(index, "title", "海景")).isEqualTo("<em>海景</em>");
    }

    @Test
    void aTextThatDefeatsAnAnalyzerIsStoredAndTheNextIsIndexed() {
        String index = TestNode.newIndex("""
                {'settings': {'analysis': {'analyzer': {'default': {'type': 'pattern', 'pattern': '(.*a){20}b'}}}}}""");

        rest.put("/" + index + "/_doc/1", "{'title': '" + "a".repeat(60) + "'}").expect(201);
        rest.put("/" + index + "/_doc/2?refresh=true", "{'title': 'quiet'}").expect(201);

        assertThat(rest.get("/" + index + "/_search?q=_ignored:title").json().findValuesAsText("_id"))
                .containsExactly("1");
        assertThat(rest.get("/" + index + "/_search?q=title:quiet").json().findValuesAsText("_id"))
                .containsExactly("2");
    }

    private String indexOf(String field, String title) {
        String index = TestNode.newIndex("{'mappings': {'properties': {'title': " + field + "}}}");
        rest.put("/" + index + "/_doc/1?refresh=true", "{'title': '" + title + "'}")
                .expect(201);
        return index;
    }

    private String highlight(String index, String field, String text) {
        String search =
                "{'query': {'match': {'%s': '%s'}}, 'highlight': {'fields': {'%s': {}}}}".formatted(field, text, field);
        return rest.post("/" + index + "/_search", search)
                .expect(200)
                .at("/hits/hits/0/highlight/" + field + "/0")
                .asText();
    }
}
