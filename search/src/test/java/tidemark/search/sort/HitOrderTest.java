package tidemark.search.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import tidemark.core.error.TidemarkException;
import tidemark.search.query.OneShard;

class HitOrderTest {
    private static final OneShard SHARD = new OneShard(
            """
            {'price': {'type': 'long'}, 'city': {'type': 'keyword'}, 'title': {'type': 'text'},
             'place': {'type': 'geo_point'},
             'rooms': {'type': 'nested', 'properties': {'kind': {'type': 'keyword'}, 'area': {'type': 'long'}}}}""",
            """
            {'price': [10, 90], 'city': 'oslo', 'place': {'lat': 0, 'lon': 3},
             'rooms': [{'kind': 'bed', 'area': 30}, {'kind': 'bath', 'area': 2}]}""",
            "{'price': 40, 'city': 'bern', 'place': {'lat': 0, 'lon': 1}, 'rooms': [{'kind': 'bed', 'area': 20}]}",
            "{'city': 'oslo'}",
            "{'price': 60, 'place': {'lat': 0, 'lon': 2}, 'rooms': [{'kind': 'bed', 'area': 10}]}");

    @Test
    void aMultiValuedFieldSortsByItsMinimumAscendingAndItsMaximumDescending() throws IOException {
        assertThat(ids("{'sort': 'price'}")).containsExactly("0", "1", "3", "2");
        assertThat(ids("{'sort': {'price': 'desc'}}")).containsExactly("0", "3", "1", "2");
        assertThat(ids("{'sort': {'price': {'mode': 'avg'}}}")).containsExactly("1", "0", "3", "2");
    }

    @Test
    void missingPlacesDocumentsWithoutAValue() throws IOException {
        assertThat(ids("{'sort': {'price': {'missing': '_first'}}}")).containsExactly("2", "0", "1", "3");
        assertThat(ids("{'sort': {'price': {'missing': 50}}}")).containsExactly("0", "1", "2", "3");
    }

    @Test
    void laterKeysBreakTies() throws IOException {
        assertThat(ids("{'sort': ['city', {'_doc': 'desc'}]}")).containsExactly("1", "2", "0", "3");
    }

    @Test
    void searchAfterContinuesFromTheGivenValues() throws IOException {
        assertThat(ids("{'sort': 'price', 'search_after': [40]}")).containsExactly("3", "2");
    }

    @Test
    void aNestedFilterChoosesTheObjectsToSortBy() throws IOException {
        assertThat(ids("{'sort': {'rooms.area': {'nested': {'path': 'rooms'}}}}"))
                .containsExactly("0", "3", "1", "2");
        assertThat(ids("""
                {'sort': {'rooms.area': {'nested': {'path': 'rooms', 'filter': {'term': {'rooms.kind': 'bed'}}}}}}""")).containsExactly("3", "1", "0", "2");
    }

    @Test
    void geoDistancePutsDocumentsWithoutAPointLast() throws IOException {
        assertThat(ids("{'sort': {'_geo_distance': {'place': {'lat': 0, 'lon': 0}}}}"))
                .containsExactly("1", "3", "0", "2");
    }

    @Test
    void textAndUnmappedFieldsAreRejected() throws IOException {
        assertThatThrownBy(() -> ids("{'sort': 'title'}")).isInstanceOf(TidemarkException.class);
        assertThatThrownBy(() -> ids("{'sort': 'floor'}")).isInstanceOf(TidemarkException.class);
        assertThat(ids("{'sort': {'floor': {'unmapped_type': 'long'}}}")).hasSize(4);
    }

    @Test
    void shardsCompareAcrossNumberTypesAndTieByShardPosition() {
        HitOrder order = HitOrder.parse(OneShard.json("'price'"));
        RankedDoc two = new RankedDoc(0, 9, Float.NaN, List.of(new SortValue.Whole(2)), null);
        RankedDoc less = new RankedDoc(1, 5, Float.NaN, List.of(new SortValue.Real(1.5)), null);
        RankedDoc equal = new RankedDoc(1, 0, Float.NaN, List.of(new SortValue.Real(2)), null);

        assertThat(List.of(less, two, equal)).isSortedAccordingTo(order);
    }

    private static List<String> ids(String body) throws IOException {
        return SHARD.hits(body).findValuesAsText("_id");
    }
}
