package tidemark.core.geo;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import tidemark.core.error.ErrorType;
import tidemark.core.json.JsonCursor;

/** A latitude and a longitude in degrees. Reading one does not check their ranges; {@link #checked} does. */
public record GeoPoint(double lat, double lon) {
    private static final String WKT_PREFIX = "point";
    private static final Splitter COMMAS = Splitter.on(',').trimResults().limit(4);
    private static final Splitter SPACES =
            Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().limit(4);

    /** Reads an object, GeoJSON, {@code [lon, lat]}, {@code "lat,lon"}, well-known text or a geohash. */
    public static GeoPoint parse(JsonNode value) {
        return parse(value, true);
    }

    /** Like {@link #parse(JsonNode)}, but rejects a third coordinate unless {@code ignoreAltitude} is set. */
    public static GeoPoint parse(JsonNode value, boolean ignoreAltitude) {
        JsonCursor point = JsonCursor.of(value, "geo_point", ErrorType.PARSE);
        if (value.isTextual()) {
            return fromText(value.textValue().strip(), ignoreAltitude);
        }
        if (value.isArray()) {
            return fromCoordinates(point.strings(), false, ignoreAltitude);
        }
        if (point.has("geohash")) {
            return corner(point.allowing("geohash").required("geohash").string());
        }
        if (point.has("coordinates") || point.has("type")) {
            if (!Ascii.equalsIgnoreCase(point.required("type").string(), WKT_PREFIX)) {
                throw point.error("[type] for geo_point can only be 'Point'");
            }
            point.allowing("type", "coordinates");
            return fromCoordinates(point.required("coordinates").strings(), false, ignoreAltitude);
        }
        point.allowing("lat", "lon");
        return new GeoPoint(
                point.required("lat").doubleValue(), point.required("lon").doubleValue());
    }

    /** Returns whether the value is a single point and not an array of points. {@code [lon, lat]} is a single point. */
    public static boolean isSingle(JsonNode value) {
        return !value.isArray() || value.path(0).isNumber();
    }

    /** Returns this point, or throws if its latitude or longitude is out of range. */
    public GeoPoint checked() {
        if (!(Math.abs(lat) <= 90)) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("illegal latitude value [" + lat + "]");
        }
        if (!(Math.abs(lon) <= 180)) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("illegal longitude value [" + lon + "]");
        }
        return this;
    }

    /** Brings out-of-range coordinates into range, by wrapping over the poles and around the date line. */
    public GeoPoint normalized() {
        double turned = Math.IEEEremainder(lat, 360);
        if (Math.abs(turned) <= 90) {
            return new GeoPoint(turned, Math.IEEEremainder(lon, 360));
        }
        return new GeoPoint(Math.copySign(180, turned) - turned, Math.IEEEremainder(lon + 180, 360));
    }

    private static GeoPoint fromText(String text, boolean ignoreAltitude) {
        int open = text.indexOf('(');
        if (open > 0
                && text.endsWith(")")
                && Ascii.equalsIgnoreCase(text.substring(0, open).strip(), WKT_PREFIX)) {
            String inside = text.substring(open + 1, text.length() - 1);
            return fromCoordinates(SPACES.splitToList(inside), false, ignoreAltitude);
        }
        return text.contains(",") ? fromCoordinates(COMMAS.splitToList(text), true, ignoreAltitude) : corner(text);
    }

    private static GeoPoint corner(String geohash) {
        Geohash cell = Geohash.decode(geohash);
        return new GeoPoint(cell.south(), cell.west());
    }

    private static GeoPoint fromCoordinates(List<String> parts, boolean latitudeFirst, boolean ignoreAltitude) {
        if (parts.size() == 3 && !ignoreAltitude) {
            throw ErrorType.PARSE.exception("found a third coordinate, but [ignore_z_value] is [false]");
        }
        if (parts.size() != 2 && parts.size() != 3) {
            throw ErrorType.PARSE.exception("a geo_point has 2 or 3 coordinates, but found " + parts.size());
        }
        try {
            double first = Double.parseDouble(parts.get(0));
            double second = Double.parseDouble(parts.get(1));
            return latitudeFirst ? new GeoPoint(first, second) : new GeoPoint(second, first);
        } catch (NumberFormatException e) {
            throw ErrorType.PARSE.exception("latitude and longitude must be numbers");
        }
    }
}
