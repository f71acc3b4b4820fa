package tidemark.core.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;
import tidemark.core.geo.GeoPoint;
import tidemark.core.geo.Geohash;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;

/**
 * A category or geo context by which the suggestions of a completion field can be filtered.
 *
 * @param path a field of the document whose values count as values of this context
 * @param precision the length of a geo context's geohashes
 */
public record CompletionContext(
        String name, Kind kind, @Nullable String path, int precision) {
    private static final int MAX_CONTEXTS = 10;

    public enum Kind {
        CATEGORY,
        GEO
    }

    static ImmutableList<CompletionContext> parseAll(JsonCursor definitions) {
        ImmutableList<CompletionContext> contexts =
                definitions.oneOrMany().stream().map(CompletionContext::parse).collect(ImmutableList.toImmutableList());
        if (contexts.size() > MAX_CONTEXTS) {
            throw definitions.error("Limit of completion field contexts [" + MAX_CONTEXTS + "] has been exceeded");
        }
        if (contexts.stream().map(CompletionContext::name).distinct().count() < contexts.size()) {
            throw definitions.error("the contexts of a completion field must have different names");
        }
        return contexts;
    }

    private static CompletionContext parse(JsonCursor definition) {
        Kind kind = definition.required("type").oneOf(Kind.class);
        definition.allowing(
                kind == Kind.GEO ? List.of("name", "type", "path", "precision") : List.of("name", "type", "path"));
        return new CompletionContext(
                definition.required("name").string(),
                kind,
                definition.optional("path").map(JsonCursor::string).orElse(null),
                Geohash.lengthFor(definition.string("precision", "6")));
    }

    ObjectNode toJson() {
        ObjectNode json = Json.object().put("name", name).put("type", kind.name());
        if (kind == Kind.GEO) {
            json.put("precision", precision);
        }
        return path == null ? json : json.put("path", path);
    }

    /** Returns the categories or geohashes that a suggestion gives for this context. */
    List<String> valuesOf(JsonNode given) {
        JsonCursor values = JsonCursor.of(given, name, ErrorType.ILLEGAL_ARGUMENT);
        if (kind == Kind.CATEGORY) {
            return values.strings();
        }
        return (GeoPoint.isSingle(given) ? List.of(values) : values.elements())
                .stream()
                        .map(point -> valueOf(GeoPoint.parse(point.node()).checked()))
                        .toList();
    }

    /** Returns the category or geohash for a value of the field at {@link #path}. */
    String valueOf(Object fieldValue) {
        return fieldValue instanceof GeoPoint point ? Geohash.encode(point, precision) : fieldValue.toString();
    }
}
