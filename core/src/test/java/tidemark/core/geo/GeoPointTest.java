package tidemark.core.geo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tidemark.core.json.Json;

class GeoPointTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'lat': 41.12, 'lon': '-71.34'}",
                "[-71.34, 41.12, 8]",
                "'41.12, -71.34'",
                "'POINT (-71.34 41.12)'",
                "{'type': 'Point', 'coordinates': [-71.34, 41.12]}",
                "'drm3btev3e86'"
            })
    void everyNotationNamesTheSamePlace(String notation) {
        GeoPoint point = GeoPoint.parse(Json.parse(notation.replace('\'', '"')));

        assertThat(point.lat()).isCloseTo(41.12, within(1e-6));
        assertThat(point.lon()).isCloseTo(-71.34, within(1e-6));
    }

    @Test
    void normalizingWrapsAPointOverThePole() {
        assertThat(new GeoPoint(100, 10).normalized()).isEqualTo(new GeoPoint(80, -170));
    }

    @Test
    void aGeohashKnowsItsLengthAndItsNeighbours() {
        assertThat(Geohash.encode(new GeoPoint(41.12, -71.34), Geohash.lengthFor("5km")))
                .isEqualTo("drm3bt");
        assertThat(Geohash.neighbours("s")).containsExactlyInAnyOrder("u", "v", "t", "m", "k", "7", "e", "g");
    }
}
