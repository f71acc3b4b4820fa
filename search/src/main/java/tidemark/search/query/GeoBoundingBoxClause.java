package tidemark.search.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.lucene.search.Query;
import tidemark.core.error.ErrorType;
import tidemark.core.geo.GeoPoint;
import tidemark.core.geo.Geohash;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;

/** {@code geo_bounding_box}: the points within a box, which crosses the date line if its left is east of its right. */
record GeoBoundingBoxClause(String field, GeoPoint topLeft, GeoPoint bottomRight, boolean ignoreUnmapped)
        implements Clause {
    private static final Pattern WELL_KNOWN_TEXT = Pattern.compile(
            "BBOX ?\\(([^,]{1,50}),([^,]{1,50}),([^,]{1,50}),([^,]{1,50})\\)", Pattern.CASE_INSENSITIVE);

    static Clause parse(JsonCursor options) {
        JsonCursor field = QueryOptions.onlyField(options, List.of("validation_method", "ignore_unmapped"));
        JsonCursor box =
                field.has("wkt") ? fromWellKnownText(field.allowing("wkt").required("wkt")) : field;
        box.allowing("top_left", "bottom_right", "top_right", "bottom_left", "top", "left", "bottom", "right");
        double top = edge(box, "top", "top_left", "top_right", Geohash::north);
        double bottom = edge(box, "bottom", "bottom_left", "bottom_right", Geohash::south);
        double left = edge(box, "left", "top_left", "bottom_left", Geohash::west);
        double right = edge(box, "right", "top_right", "bottom_right", Geohash::east);
        if (top < bottom) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("top is below bottom corner: " + top + " vs. " + bottom);
        }
        GeoValidation validation = GeoValidation.parse(options);
        boolean allAround = validation != GeoValidation.STRICT && right - left >= 360;
        GeoPoint first = validation.apply(new GeoPoint(top, allAround ? -180 : left));
        GeoPoint second = validation.apply(new GeoPoint(bottom, allAround ? 180 : right));
        return new GeoBoundingBoxClause(field.name(), first, second, options.bool("ignore_unmapped", false));
    }

    /**
     * Reads one edge of the box, given directly or through one of its corners. A geohash corner includes its whole
     * cell.
     */
    private static double edge(
            JsonCursor box, String name, String corner, String otherCorner, Function<Geohash, Double> side) {
        if (box.has(name)) {
            return box.required(name).doubleValue();
        }
        JsonNode place = box.optional(corner)
                .or(() -> box.optional(otherCorner))
                .orElseThrow(() -> box.error("the bounding box of [" + box.name() + "] has no [" + name + "] edge"))
                .node();
        if (place.isTextual() && CharMatcher.anyOf(",(").matchesNoneOf(place.textValue())) {
            return side.apply(Geohash.decode(place.textValue()));
        }
        GeoPoint point = GeoPoint.parse(place);
        return side.apply(new Geohash(point.lat(), point.lon(), point.lat(), point.lon()));
    }

    private static JsonCursor fromWellKnownText(JsonCursor text) {
        Matcher parts = WELL_KNOWN_TEXT.matcher(text.string().strip());
        if (!parts.matches()) {
            throw text.error("[wkt] must be written as BBOX (left, right, top, bottom)");
        }
        ObjectNode edges = Json.object()
                .put("left", parts.group(1).strip())
                .put("right", parts.group(2).strip())
                .put("top", parts.group(3).strip())
                .put("bottom", parts.group(4).strip());
        return JsonCursor.of(edges, "wkt", ErrorType.PARSING);
    }

    @Override
    public Query toQuery(QueryContext context) {
        return context.onPoints(
                field,
                ignoreUnmapped,
                points -> points.boxQuery(bottomRight.lat(), topLeft.lat(), topLeft.lon(), bottomRight.lon()));
    }
}
