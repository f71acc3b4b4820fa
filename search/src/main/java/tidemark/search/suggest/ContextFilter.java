package tidemark.search.suggest;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.lucene.search.suggest.document.CompletionQuery;
import org.apache.lucene.search.suggest.document.ContextQuery;
import tidemark.core.error.ErrorType;
import tidemark.core.geo.GeoPoint;
import tidemark.core.geo.Geohash;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;
import tidemark.core.mapping.CompletionContext;
import tidemark.search.field.CompletionField;

/** Parses the {@code contexts} of a completion suggestion against those that the field defines. */
final class ContextFilter {
    private static final int MAX_CONTEXT_VALUES = 1024;

    private final CompletionField field;
    private final ContextQuery query;
    private int values;

    private ContextFilter(CompletionField field, CompletionQuery unfiltered) {
        this.field = field;
        query = new ContextQuery(unfiltered);
    }

    static CompletionQuery apply(CompletionQuery query, CompletionField field, Optional<JsonCursor> wanted) {
        List<CompletionContext> defined = field.contexts();
        if (defined.isEmpty()) {
            if (wanted.isPresent()) {
                throw ErrorType.ILLEGAL_ARGUMENT.exception(
                        "suggester [" + field.name() + "] doesn't expect any context");
            }
            return query;
        }
        ContextFilter filter = new ContextFilter(field, query);
        wanted.ifPresent(named -> {
            named.allowing(defined.stream().map(CompletionContext::name).toList());
            defined.forEach(context -> named.optional(context.name()).ifPresent(given -> filter.add(context, given)));
        });
        if (filter.values == 0) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("Missing mandatory contexts in context query");
        }
        return filter.query;
    }

    private void add(CompletionContext context, JsonCursor given) {
        switch (context.kind()) {
            case CATEGORY -> given.oneOrMany().forEach(category -> addCategory(context, category));
            case GEO ->
                (given.node().path(0).isNumber() ? List.of(given) : given.oneOrMany())
                        .forEach(place -> addPlace(context, place));
        }
    }

    private void addCategory(CompletionContext context, JsonCursor category) {
        if (!category.node().isObject()) {
            addValue(context, category.string(), 1, false);
            return;
        }
        category.allowing("context", "boost", "prefix");
        addValue(
                context,
                category.required("context").string(),
                category.floatValue("boost", 1),
                category.bool("prefix", false));
    }

    private void addPlace(CompletionContext context, JsonCursor place) {
        JsonCursor options = place.node().isObject()
                ? place
                : JsonCursor.of(Json.object().set("context", place.node()), place.name(), ErrorType.X_CONTENT_PARSE);
        options.allowing("context", "lat", "lon", "boost", "precision", "neighbours");
        GeoPoint point = options.has("context")
                ? GeoPoint.parse(options.required("context").node())
                : new GeoPoint(
                        options.required("lat").doubleValue(),
                        options.required("lon").doubleValue());
        int length = options.optional("precision").map(ContextFilter::length).orElse(context.precision());
        String cell = Geohash.encode(point.checked(), Math.min(length, context.precision()));
        Set<String> cells = new TreeSet<>(Set.of(cell));
        List<JsonCursor> neighbours =
                options.optional("neighbours").map(JsonCursor::oneOrMany).orElse(List.of());
        if (neighbours.isEmpty() && cell.length() == context.precision()) {
            cells.addAll(Geohash.neighbours(cell));
        }
        for (JsonCursor precision : neighbours) {
            if (length(precision) < cell.length()) {
                String larger = cell.substring(0, length(precision));
                cells.add(larger);
                cells.addAll(Geohash.neighbours(larger));
            }
        }
        cells.forEach(
                hash -> addValue(context, hash, options.floatValue("boost", 1), hash.length() < context.precision()));
    }

    private void addValue(CompletionContext context, String value, float boost, boolean prefix) {
        if (++values > MAX_CONTEXT_VALUES) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "a suggestion may have at most " + MAX_CONTEXT_VALUES + " context values");
        }
        query.addContext(field.contextKey(context, value), boost, !prefix);
    }

    private static int length(JsonCursor precision) {
        return Geohash.lengthFor(precision.string());
    }
}
