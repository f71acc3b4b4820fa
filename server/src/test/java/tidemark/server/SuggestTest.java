package tidemark.server;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.server.Rest.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SuggestTest {
    private final Rest rest = TestNode.rest();

    @Test
    void completionOffersEachDocumentOnceByWeightAcrossShards() {
        String index = index(
                3,
                "{'type': 'completion'}",
                "{'input': ['sea view', 'seaside', 'sea wall', 'seal bay', 'seam', 'sear'], 'weight': 9}",
                "{'input': 'Seaton', 'weight': 3}",
                "'seabrook'",
                "'sunny'");

        JsonNode answer = rest.post(
                        "/" + index + "/_search?typed_keys=true",
                        "{'suggest': {'s': {'prefix': 'sea', 'completion': {'field': 'name', 'size': 2}}}}")
                .expect(200)
                .json();

        assertThat(answer.at("/suggest/completion#s/0/options").findValuesAsText("_id"))
                .containsExactly("0", "1");
        assertThat(answer.at("/suggest/completion#s/0/options/1/_source/name/weight")
                        .asInt())
                .isEqualTo(3);
        assertThat(answer.at("/hits/hits")).isEmpty();
    }

    @Test
    void completionSkipsDuplicatesAndDeletedDocumentsAndForgivesTypos() {
        String index = index(2, "{'type': 'completion'}", "'garden'", "'garden'", "'garden'", "'garage'", "'gate'");
        rest.delete("/" + index + "/_doc/4?refresh=true").expect(200);

        assertThat(offered(index, "'prefix': 'ga', 'completion': {'field': 'name', 'skip_duplicates': true}"))
                .containsExactly("garage", "garden");
        assertThat(offered(index, "'prefix': 'gsrag', 'completion': {'field': 'name', 'fuzzy': true}"))
                .containsExactly("garage");
        assertThat(offered(index, "'regex': 'g.r[ab]', 'completion': {'field': 'name'}"))
                .containsExactly("garage");
    }

    @Test
    void aTextThatOneDocumentDoesNotOfferIsNoDuplicateInAnother() {
        String index = index(1, "{'type': 'completion'}", "{'input': ['aa', 'ab'], 'weight': 2}", "'ab'");
        rest.post("/" + index + "/_forcemerge?max_num_segments=1", "").expect(200);

        assertThat(offered(index, "'prefix': 'a', 'completion': {'field': 'name', 'skip_duplicates': true}"))
                .containsExactly("aa", "ab");
    }

    @Test
    void contextsFilterAndBoost() {
        String index = index(
                1,
                "{'type': 'completion', 'contexts': [{'name': 'city', 'type': 'category'}, {'name': 'at', 'type': 'geo', 'precision': 4}]}",
                "{'input': 'park a', 'contexts': {'city': 'beijing', 'at': {'lat': 39.9, 'lon': 116.4}}}",
                "{'input': 'park b', 'contexts': {'city': 'shanghai'}}",
                "{'input': 'park c', 'contexts': {'city': 'shenzhen'}}");
        String park = "'prefix': 'park', 'completion': {'field': 'name', 'contexts': ";

        assertThat(offered(index, park + "{'city': ['beijing', {'context': 'sha', 'prefix': true, 'boost': 2}]}}"))
                .containsExactly("park b", "park a");
        assertThat(offered(index, park + "{'at': {'lat': 39.95, 'lon': 116.6}}}"))
                .containsExactly("park a");
    }

    @Test
    void pinyinCompletesFromSpellingsInitialsAndCharacters() {
        String index = index(2, "{'type': 'completion', 'analyzer': 'pinyin'}", "'珠江帝景苑'", "'珠江帝景'", "'重庆银行'", "'朱家角'");

        for (String typed : List.of("zjdj", "zhujiangd", "Zhu Jiang", "珠江", "珠江dj")) {
            assertThat(offered(index, "'prefix': '" + typed + "', 'completion': {'field': 'name'}"))
                    .containsExactly("珠江帝景", "珠江帝景苑");
        }
        assertThat(offered(index, "'prefix': 'chongqingyinhang', 'completion': {'field': 'name'}"))
                .containsExactly("重庆银行");
    }

    @Test
    void theTermSuggesterAddsUpShardsAndLeavesKnownWordsAlone() {
        String index = index(3, "{'type': 'text'}", "'garden'", "'garden'", "'garden'", "'garden'", "'gardens'");

        JsonNode entries = rest.post(
                        "/" + index + "/_search",
                        "{'suggest': {'text': 'Gardan gardens', 's': {'term': {'field': 'name'}}}}")
                .expect(200)
                .at("/suggest/s");

        assertThat(entries.at("/0/options").findValuesAsText("text")).containsExactly("garden", "gardens");
        assertThat(entries.at("/0/options/0/freq").asInt()).isEqualTo(4);
        assertThat(entries.get(1)).isEqualTo(json("{'text': 'gardens', 'offset': 7, 'length': 7, 'options': []}"));
    }

    @Test
    void whatCannotBeAnsweredIsRefusedByName() {
        String index = index(1, "{'type': 'completion'}", "'garden'");

        Map.of(
                        "'text': 'a', 'phrase': {'field': 'name'}",
                        "[phrase] suggester is not supported",
                        "'completion': {'field': 'name'}",
                        "text option is missing",
                        "'text': 'a', 'completion': {'field': 'nowhere'}",
                        "no mapping found",
                        "'text': 'a', 'completion': {'field': 'name', 'size': 0}",
                        "[size] must be between",
                        "'text': '" + "a ".repeat(200) + "', 'completion': {'field': 'name', 'fuzzy': true}",
                        "at most 300 bytes",
                        "'regex': '" + "(".repeat(1000) + "', 'completion': {'field': 'name'}",
                        "groups",
                        "'regex': '(a{999}){999}', 'completion': {'field': 'name'}",
                        "too complex")
                .forEach((suggestion, reason) ->
                        assertThat(search(index, suggestion).expect(400).text()).contains(reason));
    }

    private String index(int shards, String field, String... values) {
        String index = TestNode.newIndex("{'settings': {'number_of_shards': " + shards
                + "}, 'mappings': {'properties': {'name': " + field + "}}}");
        for (int id = 0; id < values.length; id++) {
            rest.put("/" + index + "/_doc/" + id, "{'name': " + values[id] + "}")
                    .expect(201);
        }
        rest.post("/" + index + "/_refresh", "").expect(200);
        return index;
    }

    private Rest.Response search(String index, String suggestion) {
        return rest.post("/" + index + "/_search", "{'suggest': {'s': {" + suggestion + "}}}");
    }

    private List<String> offered(String index, String suggestion) {
        return search(index, suggestion).expect(200).at("/suggest/s/0/options").findValuesAsText("text");
    }
}
