package tidemark.server.search;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.server.Rest.json;
import static tidemark.server.TestNode.rest;
import static tidemark.server.search.SearchFixtures.indexOf;
import static tidemark.server.search.SearchFixtures.search;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;
import tidemark.server.Rest;

class FetchTest {
    private static final String HOUSES = indexOf(
            2,
            """
            {'title': {'type': 'text', 'store': true}, 'price': {'type': 'float'}, 'seen': {'type': 'date'},
             'notes': {'type': 'object', 'enabled': false},
             'floors': {'type': 'nested', 'properties': {
                'level': {'type': 'integer'},
                'rooms': {'type': 'nested', 'properties': {'use': {'type': 'text'}, 'area': {'type': 'float'}}}}}}""",
            "{'title': 'sea view', 'price': 1.50, 'seen': '2024-03-01', 'notes': {'by': 'agent'}, 'floors': ["
                    + "{'level': 0, 'rooms': {'use': 'kitchen'}}, null,"
                    + "{'level': 1, 'rooms': [{'use': 'bath'}, {'use': 'bed room', 'area': 9.0}, {'use': 'bed', 'area': 12.10}]}]}",
            "{'title': 'town house', 'price': 3, 'floors.level': 7}");

    @Test
    void fieldsComeFromTheSourceDocValuesOrStorage() {
        JsonNode hit = first("""
                'stored_fields': ['*'], 'docvalue_fields': ['price'],
                'fields': [{'field': 'seen', 'format': 'dd.MM.'}, 'floors.level', '_id',
                           {'field': 'notes.*', 'include_unmapped': true}]""");

        assertThat(hit.has("_source")).isFalse();
        assertThat(hit.get("fields")).isEqualTo(json("""
                {'title': ['sea view'], 'price': [1.5], 'seen': ['01.03.'], '_id': ['0'], 'notes.by': ['agent'],
                 'floors': [{'level': [0]}, {'level': [1]}]}"""));
    }

    @Test
    void aHitNamesTheQueriesItMatchedAndExplainsItsScore() {
        JsonNode hit = search(HOUSES, """
                {'explain': true, 'version': true, 'query': {'bool': {'should': [
                    {'match': {'title': {'query': 'sea', '_name': 'view'}}},
                    {'range': {'price': {'gt': 5, '_name': 'dear'}}},
                    {'range': {'price': {'lt': 2, '_name': 'cheap'}}}]}}}""").at("/hits/hits/0");

        assertThat(hit.get("matched_queries")).isEqualTo(json("['view', 'cheap']"));
        assertThat(hit.at("/_explanation/value")).isEqualTo(hit.get("_score"));
        assertThat(hit.get("_version").asInt()).isEqualTo(1);
    }

    @Test
    void innerHitsSayWhereEachObjectStandsAndKeepItsDigits() {
        Rest.Response reply = rest().post(HOUSES + "/_search", """
                {'_source': false, 'query': {'nested': {
                    'path': 'floors.rooms', 'query': {'match': {'floors.rooms.use': 'bed'}},
                    'inner_hits': {'name': 'beds', 'size': 1, 'sort': {'floors.rooms.area': 'desc'},
                                   '_source': ['floors.rooms.area'], 'highlight': {'fields': {'*': {}}}}}}}""");
        JsonNode beds = reply.expect(200).at("/hits/hits/0/inner_hits/beds/hits");

        assertThat(beds.at("/total/value").asInt()).isEqualTo(2);
        assertThat(beds.at("/hits/0/_nested"))
                .isEqualTo(json("{'field': 'floors', 'offset': 1, '_nested': {'field': 'rooms', 'offset': 2}}"));
        assertThat(beds.at("/hits/0/highlight")).isEqualTo(json("{'floors.rooms.use': ['<em>bed</em>']}"));
        assertThat(reply.text()).contains("\"_source\":{\"area\":12.10}");
    }

    @Test
    void aNestedObjectSpelledWithADottedNameIsAnInnerHitToo() {
        JsonNode reply = search(
                HOUSES,
                "{'query': {'nested': {'path': 'floors', 'query': {'term': {'floors.level': 7}}, 'inner_hits': {}}}}");

        assertThat(reply.at("/hits/hits/0/inner_hits/floors/hits/hits/0/_source"))
                .isEqualTo(json("{'level': 7}"));
    }

    private static JsonNode first(String options) {
        return search(HOUSES, "{'sort': 'price', %s}".formatted(options)).at("/hits/hits/0");
    }
}
