package tidemark.server.search;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.server.TestNode.rest;
import static tidemark.server.search.SearchFixtures.hits;
import static tidemark.server.search.SearchFixtures.ids;
import static tidemark.server.search.SearchFixtures.indexOf;
import static tidemark.server.search.SearchFixtures.refusal;
import static tidemark.server.search.SearchFixtures.search;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tidemark.core.json.Json;
import tidemark.server.Rest;
import tidemark.server.TestNode;

class SearchOptionsTest {
    private static final String FIELDS = "{'title': {'type': 'text'}, 'price': {'type': 'integer'}}";
    private static final String HOUSES = indexOf(
            1,
            FIELDS,
            "{'title': 'sea view', 'price': 10}",
            "{'title': 'far from the sea but near the town', 'price': 20}",
            "{'title': 'town house', 'price': 30}");
    private static final String FLATS = indexOf(2, "{'title': {'type': 'text'}}", "{'title': 'sea flat'}");
    private static final String BOTH = HOUSES + "," + FLATS.substring(1);

    @Test
    void aCountTakesItsOptionsFromTheUrl() {
        JsonNode best = search(HOUSES, "{'query': {'match': {'title': 'sea'}}}").at("/hits/max_score");
        JsonNode stopped = rest().get(HOUSES + "/_count?terminate_after=2").json();

        assertThat(stopped.get("count").asInt()).isEqualTo(2);
        assertThat(stopped.get("terminated_early").asBoolean()).isTrue();
        assertThat(rest().get(HOUSES + "/_count?q=title:sea&min_score=" + best)
                        .at("/count")
                        .asInt())
                .isEqualTo(1);
    }

    @Test
    void theUrlChoosesHowNamesAndTotalsAreWrittenAndSourcesKeepTheirDigits() {
        String index = indexOf(2, "{'name': {'type': 'completion'}}", "{'name': 'seaside', 'price': 1.50}");

        Rest.Response reply = rest().post(index + "/_search?rest_total_hits_as_int=true&typed_keys=true", """
                {'aggs': {'best': {'top_hits': {}}},
                 'suggest': {'s': {'prefix': 'sea', 'completion': {'field': 'name'}}}}""")
                .expect(200);

        assertThat(reply.at("/hits/total").asInt()).isOne();
        assertThat(reply.at("/aggregations/top_hits#best/hits")).isEqualTo(reply.at("/hits"));
        assertThat(reply.at("/suggest/completion#s/0/options/0/text").asText()).isEqualTo("seaside");
        assertThat(reply.text()).containsSubsequence("1.50", "top_hits#best", "1.50", "completion#s", "1.50");
    }

    @Test
    void aFailureOnOneIndexFailsTheSearchUnlessPartOfTheAnswerWillDo() {
        assertThat(refusal(BOTH + "/_search?sort=price", "")).contains("No mapping found for [price]");

        JsonNode partial = rest().get(BOTH + "/_search?sort=price:desc&allow_partial_search_results=true")
                .json();

        assertThat(ids(partial)).containsExactly(2, 1, 0);
        assertThat(partial.at("/_shards/failed").asInt()).isEqualTo(2);
        assertThat(partial.at("/_shards/failures/0/index").asText()).isEqualTo(FLATS.substring(1));
    }

    @Test
    void anAliasFiltersWithoutChangingScoresAndLookupsAreResolvedInIt() {
        String alias = TestNode.newIndexName();
        String lookup = "{'index': '%s', 'id': '1', 'path': 'price'}".formatted(HOUSES.substring(1));
        rest().put(HOUSES + "/_alias/" + alias, "{'filter': {'terms': {'price': %s}}}".formatted(lookup))
                .expect(200);
        String sea = "{'query': {'match': {'title': 'sea'}}}";

        assertThat(hits(search("/" + alias, sea)))
                .containsExactly(hits(search(HOUSES, sea)).get(1));
        assertThat(rest().post("/" + alias + "/_explain/0", sea).at("/matched").asBoolean())
                .isFalse();
    }

    @Test
    void routingAndBoostsChooseAndWeighShards() {
        assertThat(rest().get(FLATS + "/_search?routing=0").at("/_shards/total").asInt())
                .isEqualTo(1);
        assertThat(rest().get(FLATS + "/_search?preference=_shards:1")
                        .at("/_shards/total")
                        .asInt())
                .isEqualTo(1);
        assertThat(search(BOTH, "{'indices_boost': [{'%s': 3}]}".formatted(FLATS.substring(1)))
                        .findValues("_score"))
                .hasToString("[3.0, 1.0, 1.0, 1.0]");
    }

    @Test
    void eachSearchOfManyFailsAlone() {
        JsonNode reply = rest().post(HOUSES + "/_msearch", """

                {'size': 1}
                {'index': 'no-such-index'}
                {}
                {'index': ['%s']}
                {'query': {'match_all': {}}}
                """.formatted(FLATS.substring(1)))
                .expect(200)
                .json();

        assertThat(reply.get("responses")
                        .valueStream()
                        .map(answer -> answer.get("status").asInt()))
                .containsExactly(200, 404, 200);
        assertThat(reply.findValues("value")).hasToString("[3, 1]");
    }

    @Test
    void theRequestCacheCanBeAskedForAndCleared() {
        for (int round = 0; round < 2; round++) {
            assertThat(rest().get(HOUSES + "/_search?request_cache=true")
                            .expect(200)
                            .json()
                            .at("/hits/hits"))
                    .hasSize(3);
        }

        JsonNode cleared = rest().post(HOUSES + "/_cache/clear?request=true", "")
                .expect(200)
                .json();

        assertThat(cleared.at("/_shards/successful").asInt()).isPositive();
        rest().post(HOUSES + "/_cache/clear?fielddata=true", "").expect(400);
        rest().post(HOUSES + "/_search", "{\"request_cache\": true}").expect(400);
    }

    @Test
    void aQueryIsValidatedAgainstTheMapping() {
        JsonNode bad = rest().get(HOUSES + "/_validate/query?explain&df=price&q=cheap")
                .expect(200)
                .json();
        JsonNode good = rest().get(HOUSES + "/_validate/query?explain&q=title:Sea")
                .expect(200)
                .json();

        assertThat(bad.get("valid").asBoolean()).isFalse();
        assertThat(bad.at("/explanations/0/error").asText()).contains("cheap");
        assertThat(good.at("/explanations/0/explanation").asText()).isEqualTo("title:sea");
        rest().get(HOUSES + "/_explain/no-such-id?q=sea").expect(404);
    }

    @Test
    void fieldCapabilitiesNameTheIndicesThatDiffer() {
        JsonNode price =
                rest().get(BOTH + "/_field_caps?fields=pr*&include_unmapped").at("/fields/price");
        JsonNode filtered = rest().post(
                        BOTH + "/_field_caps?fields=*", "{'index_filter': {'match': {'title': 'flat'}}}")
                .json();

        assertThat(price.at("/integer/indices/0").asText()).isEqualTo(HOUSES.substring(1));
        assertThat(price.at("/unmapped/indices/0").asText()).isEqualTo(FLATS.substring(1));
        assertThat(filtered.get("indices")).containsExactly(Json.tree(FLATS.substring(1)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``             | []                              | must be a JSON object
            ?df=title      | {}                              | without [q]
            ?scroll=2d     | {}                              | Keep alive
            ?scroll=1m     | {'from': 1}                     | not allowed in a scroll
            """)
    void aBadRequestIsRefusedWithTheReason(String parameters, String body, String reason) {
        assertThat(refusal(HOUSES + "/_search" + parameters, body)).contains(reason);
    }
}
