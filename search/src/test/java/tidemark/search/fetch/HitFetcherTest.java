package tidemark.search.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.search.shard.ShardedIndex.json;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;
import tidemark.search.shard.ShardedIndex;

class HitFetcherTest {
    private static final ShardedIndex SHARD = ShardedIndex.of(1, """
            {'city': {'type': 'keyword', 'store': true}, 'tags': {'type': 'keyword'}, 'built': {'type': 'date'},
             'rooms': {'type': 'nested', 'properties': {'kind': {'type': 'keyword'}}}}""", """
            {'city': 'oslo', 'tags': ['sea', 'park'], 'built': '1999-03-04',
             'rooms': [{'kind': 'bed'}, {'kind': 'bath'}]}""");
    private static final ShardedIndex HOUSES = ShardedIndex.of(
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
    void theSourceIsFiltered() {
        assertThat(hit("{'_source': ['city']}").path("_source")).isEqualTo(json("{'city': 'oslo'}"));
        assertThat(hit("{'_source': false}").has("_source")).isFalse();
    }

    @Test
    void fieldsKeepTheSourceOrderWhileDocValuesAreSorted() {
        assertThat(hit("{'fields': ['tags']}").at("/fields/tags")).isEqualTo(json("['sea', 'park']"));
        assertThat(hit("{'docvalue_fields': ['tags']}").at("/fields/tags")).isEqualTo(json("['park', 'sea']"));
    }

    @Test
    void fieldsApplyADateFormat() {
        assertThat(hit("{'fields': [{'field': 'built', 'format': 'yyyy'}]}").at("/fields/built"))
                .isEqualTo(json("['1999']"));
    }

    @Test
    void storedFieldsReplaceTheSource() {
        JsonNode hit = hit("{'stored_fields': ['*']}");

        assertThat(hit.path("fields")).isEqualTo(json("{'city': ['oslo']}"));
        assertThat(hit.has("_source")).isFalse();
        assertThat(hit("{'stored_fields': '_none_'}").has("_id")).isFalse();
    }

    @Test
    void innerHitsShowTheMatchingObjectAndItsOffset() {
        JsonNode inner = hit("""
                {'query': {'nested': {'path': 'rooms', 'query': {'term': {'rooms.kind': 'bath'}}, 'inner_hits': {}}}}""").at("/inner_hits/rooms/hits/hits");

        assertThat(inner.size()).isEqualTo(1);
        assertThat(inner.at("/0/_nested")).isEqualTo(json("{'field': 'rooms', 'offset': 1}"));
        assertThat(inner.at("/0/_source")).isEqualTo(json("{'kind': 'bath'}"));
    }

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
        JsonNode hit = HOUSES.search("""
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
        String reply = HOUSES.query().text("""
                {'_source': false, 'query': {'nested': {
                    'path': 'floors.rooms', 'query': {'match': {'floors.rooms.use': 'bed'}},
                    'inner_hits': {'name': 'beds', 'size': 1, 'sort': {'floors.rooms.area': 'desc'},
                                   '_source': ['floors.rooms.area'], 'highlight': {'fields': {'*': {}}}}}}}""");
        JsonNode beds = json(reply).at("/hits/hits/0/inner_hits/beds/hits");

        assertThat(beds.at("/total/value").asInt()).isEqualTo(2);
        assertThat(beds.at("/hits/0/_nested"))
                .isEqualTo(json("{'field': 'floors', 'offset': 1, '_nested': {'field': 'rooms', 'offset': 2}}"));
        assertThat(beds.at("/hits/0/highlight")).isEqualTo(json("{'floors.rooms.use': ['<em>bed</em>']}"));
        assertThat(reply).contains("\"_source\":{\"area\":12.10}");
    }

    @Test
    void aNestedObjectSpelledWithADottedNameIsAnInnerHitToo() {
        JsonNode reply = HOUSES.search(
                "{'query': {'nested': {'path': 'floors', 'query': {'term': {'floors.level': 7}}, 'inner_hits': {}}}}");

        assertThat(reply.at("/hits/hits/0/inner_hits/floors/hits/hits/0/_source"))
                .isEqualTo(json("{'level': 7}"));
    }

    private static JsonNode first(String options) {
        return HOUSES.search("{'sort': 'price', %s}".formatted(options)).at("/hits/hits/0");
    }

    private static JsonNode hit(String body) {
        JsonNode hits = SHARD.search(body).at("/hits/hits");
        assertThat(hits.size()).isEqualTo(1);
        return hits.path(0);
    }
}
