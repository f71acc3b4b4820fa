package tidemark.server;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
    void aTextThatDefeatsAnAnalyzerIsRefusedInAWriteAndInAnUpdate() {
        String index = TestNode.newIndex("""
                {'settings': {'analysis': {'analyzer': {'default': {'type': 'pattern', 'pattern': '(.*a){20}b'}}}}}""");
        String costly = "{'title': '" + "a".repeat(60) + "'}";

        assertThat(rest.put(index + "/_doc/1", costly).expect(400).text()).contains("[title]");
        rest.put(index + "/_doc/1", "{'title': 'quiet'}").expect(201);
        rest.post(index + "/_update/1", "{'doc': " + costly + "}").expect(400);

        assertThat(rest.get(index + "/_source/1").at("/title").asText()).isEqualTo("quiet");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'type': 'text', 'analyzer': 'keyword'}                                      | 40000 | 400
            {'type': 'text', 'analyzer': 'keyword'}                                      | 30000 | 201
            {'type': 'text', 'fields': {'f': {'type': 'text', 'analyzer': 'whole'}}}     | 40000 | 400
            {'type': 'text', 'analyzer': 'grams'}                                        | 1000  | 400
            {'type': 'text', 'analyzer': 'grams'}                                        | 10    | 201
            {'type': 'keyword', 'normalizer': 'longer'}                                  | 9000  | 400
            {'type': 'text'}                                                             | 40000 | 201
            """)
    void aValueIsRefusedIfAPartOfItCouldNotBeIndexed(String field, int length, int status) {
        String index = TestNode.newIndex("""
                {'settings': {'analysis': {
                  'char_filter': {'longer': {'type': 'mapping', 'mappings': ['a => aaaa']}},
                  'filter': {'starts': {'type': 'edge_ngram', 'min_gram': 1, 'max_gram': 1000}},
                  'normalizer': {'longer': {'char_filter': ['longer']}},
                  'analyzer': {'whole': {'tokenizer': 'keyword'},
                               'grams': {'tokenizer': 'keyword', 'filter': ['starts', 'ngram']}}}},
                 'mappings': {'properties': {'title': %s}}}""".formatted(field));

        rest.put(index + "/_doc/1?refresh", "{'title': '" + "a".repeat(length) + "'}")
                .expect(status);

        assertThat(rest.get(index + "/_count?q=_ignored:*").at("/count").asInt(-1))
                .isZero();
    }

    @Test
    void aRemapIsRefusedIfItsAnalyzerWouldLoseAStoredText() {
        String index = indexOf("{'type': 'text'}", "a".repeat(40_000));

        Rest.Response refusal = rest.post(
                index + "/_remap", "{'mappings': {'properties': {'title': {'type': 'text', 'analyzer': 'keyword'}}}}");

        assertThat(refusal.expect(400).text()).contains("immense term");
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
