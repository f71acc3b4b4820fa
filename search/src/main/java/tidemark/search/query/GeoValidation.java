package tidemark.search.query;

import tidemark.core.geo.GeoPoint;
import tidemark.core.json.JsonCursor;

/** The {@code validation_method} option, which says what a geo query does with out-of-range coordinates. */
enum GeoValidation {
    STRICT,
    COERCE,
    IGNORE_MALFORMED;

    static GeoValidation parse(JsonCursor options) {
        return options.oneOf("validation_method", STRICT);
    }

    GeoPoint apply(GeoPoint point) {
        return this == STRICT ? point.checked() : point.normalized();
    }
}
