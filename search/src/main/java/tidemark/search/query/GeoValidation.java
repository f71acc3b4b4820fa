package tidemark.search.query;

import tidemark.core.geo.GeoPoint;
import tidemark.core.json.JsonCursor;

/** What a geo query does with coordinates that are off the globe: the {@code validation_method} option. */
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
