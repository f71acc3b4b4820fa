package tidemark.search.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import tidemark.search.query.OneShard;

class HitFetcherTest {
    private static final OneShard SHARD = new OneShard("""
            {'city': {'type': 'keyword', 'store': true}, 'tags': {'type': 'keyword'}, 'built': {'type': 'date'},
             'rooms': {'type': 'nested', 'properties': {'kind': {'type': 'keyword'}}}}""", """
            {'city': 'oslo', 'tags': ['sea', 'park'], 'built': '1999-03-04',
             'rooms': [{'kind': 'bed'}, {'kind': 'bath'}]}""");

    @Test
    void theSourceIsFiltered() throws IOException {
        assertThat(hit("{'_source': ['city']}").path("_source")).isEqualTo(json("{'city': 'oslo'}"));
        assertThat(hit("{'_source': false}").has("_source")).isFalse();
    }

    @Test
    void fieldsKeepTheSourceOrderWhileDocValuesAreSorted() throws IOException {
        assertThat(hit("{'fields': ['tags']}").at("/fields/tags")).isEqualTo(json("['sea', 'park']"));
        assertThat(hit("{'docvalue_fields': ['tags']}").at("/fields/tags")).isEqualTo(json("['park', 'sea']"));
    }

    @Test
    void fieldsApplyADateFormat() throws IOException {
        assertThat(hit("{'fields': [{'field': 'built', 'format': 'yyyy'}]}").at("/fields/built"))
                .isEqualTo(json("['1999']"));
    }

    @Test
    void storedFieldsReplaceTheSource() throws IOException {
        JsonNode hit = hit("{'stored_fields': ['*']}");

        assertThat(hit.path("fields")).isEqualTo(json("{'city': ['oslo']}"));
        assertThat(hit.has("_source")).isFalse();
        assertThat(hit("{'stored_fields': '_none_'}").has("_id")).isFalse();
    }

    @Test
    void matchedQueriesListsOnlyTheNamedQueriesThatMatch() throws IOException {
        JsonNode hit = hit("""
                {'query': {'bool': {'should': [{'term': {'city': {'value': 'oslo', '_name': 'north'}}},
                                               {'term': {'city': {'value': 'rome', '_name': 'south'}}}]}}}""");

        assertThat(hit.path("matched_queries")).isEqualTo(json("['north']"));
    }

    @Test
    void innerHitsShowTheMatchingObjectAndItsOffset() throws IOException {
        JsonNode inner = hit("""
                {'query': {'nested': {'path': 'rooms', 'query': {'term': {'rooms.kind': 'bath'}}, 'inner_hits': {}}}}""").at("/inner_hits/rooms/hits/hits");

        assertThat(inner.size()).isEqualTo(1);
        assertThat(inner.at("/0/_nested")).isEqualTo(json("{'field': 'rooms', 'offset': 1}"));
        assertThat(inner.at("/0/_source")).isEqualTo(json("{'kind': 'bath'}"));
    }

    private static JsonNode hit(String body) throws IOException {
        JsonNode hits = SHARD.hits(body);
        assertThat(hits.size()).isEqualTo(1);
        return hits.path(0);
    }

    private static JsonNode json(String text) {
        return OneShard.json(text).node();
    }
}
