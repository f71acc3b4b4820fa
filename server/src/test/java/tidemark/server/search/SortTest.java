package tidemark.server.search;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.server.search.SearchFixtures.hits;
import static tidemark.server.search.SearchFixtures.ids;
import static tidemark.server.search.SearchFixtures.indexOf;
import static tidemark.server.search.SearchFixtures.refusal;
import static tidemark.server.search.SearchFixtures.search;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SortTest {
    private static final String HOUSES = indexOf(
            2,
            """
            {'prices': {'type': 'long'}, 'place': {'type': 'geo_point'}, 'title': {'type': 'text'},
             'rooms': {'type': 'nested', 'properties': {'area': {'type': 'float'}, 'use': {'type': 'keyword'}}}}""",
            "{'prices': [1, 10], 'place': '0,3', 'rooms': [{'area': 30, 'use': 'living'}, {'area': 8, 'use': 'bed'}]}",
            "{'prices': [4, 5], 'place': '0,1', 'rooms': [{'area': 12.5, 'use': 'bed'}, {'area': 5, 'use': 'bath'}]}",
            "{'title': 'a plot of land'}");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'prices'                                                                   | [0, 1, 2]
            {'prices': 'desc'}                                                         | [0, 1, 2]
            {'prices': {'mode': 'max'}}                                                | [1, 0, 2]
            {'prices': {'mode': 'sum', 'missing': 10}}                                 | [1, 2, 0]
            {'prices': {'order': 'desc', 'mode': 'min', 'missing': '_first'}}          | [2, 1, 0]
            {'_geo_distance': {'place': '0,0'}}                                        | [1, 0, 2]
            {'_geo_distance': {'place': ['0,9', '0,2.9'], 'distance_type': 'plane'}}   | [0, 1, 2]
            {'rooms.area': {'nested': {'path': 'rooms'}}}                              | [1, 0, 2]
            {'rooms.area': {'nested': {'path': 'rooms', 'filter': {'term': {'rooms.use': 'bed'}}}}} | [0, 1, 2]
            {'rooms.use': {'nested': {'path': 'rooms', 'max_children': 1}}}            | [1, 0, 2]
            {'floor': {'unmapped_type': 'keyword'}}, {'prices': {'mode': 'max'}}       | [1, 0, 2]
            """)
    void eachOptionOfASortDecidesTheOrder(String sort, String order) {
        assertThat(ids(search(HOUSES, "{'sort': [%s]}".formatted(sort)))).hasToString(order);
    }

    @Test
    void aDistanceIsShownInTheUnitAskedFor() {
        JsonNode reply = search(HOUSES, "{'sort': {'_geo_distance': {'place': [0, 0], 'unit': 'km'}}}");

        assertThat(reply.at("/hits/hits/0/sort/0").asDouble()).isBetween(111.19, 111.2);
        assertThat(reply.at("/hits/hits/2/sort/0").asText()).isEqualTo("Infinity");
    }

    @Test
    void indicesThatMapAFieldToDifferentTypesAreMergedByValue() {
        String millis = indexOf(
                1,
                "{'n': {'type': 'integer'}, 'at': {'type': 'date'}}",
                "{'n': 2, 'at': '2024-01-01T00:00:02Z'}",
                "{}");
        String nanos = indexOf(
                1,
                "{'n': {'type': 'double'}, 'at': {'type': 'date_nanos'}}",
                "{'n': 1.5, 'at': '2024-01-01T00:00:01Z'}",
                "{'n': 3e10, 'at': '2024-01-01T00:00:03Z'}");
        String both = millis + "," + nanos.substring(1);

        assertThat(search(both, "{'sort': 'n'}").findValues("n")).hasToString("[1.5, 2, 3.0E10]");
        assertThat(hits(search(both, "{'sort': 'n'}")).getLast().get("_source")).isEmpty();
        assertThat(search(both, "{'sort': {'at': {'numeric_type': 'date', 'format': 'ss'}}, 'size': 3}")
                        .findValues("sort"))
                .hasToString("[[\"01\"], [\"02\"], [\"03\"]]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'sort': 'floor'}                             | No mapping found for [floor]
            {'sort': 'title'}                             | ielddata
            {'sort': 'place'}                             | [_geo_distance]
            {'sort': 'rooms.area'}                        | [nested] option
            {'sort': '_shard_doc'}                        | without [point in time]
            {'sort': {'_script': {}}}                     | not supported
            {'sort': {'prices': {'oder': 'asc'}}}         | did you mean [order]
            {'sort': 'prices', 'search_after': [1, 2]}    | has 2 value(s) but sort has 1
            {'sort': 'prices', 'search_after': ['cheap']} | cheap
            {'collapse': {'field': 'prices'}}             | single valued
            """)
    void aSortThatCannotBeDoneIsRefusedWithTheReason(String body, String reason) {
        assertThat(refusal(HOUSES + "/_search", body)).contains(reason);
    }
}
