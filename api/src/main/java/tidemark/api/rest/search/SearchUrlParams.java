package tidemark.api.rest.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Optional;
import tidemark.api.http.Params;
import tidemark.api.http.Request;
import tidemark.core.error.ErrorType;
import tidemark.core.json.Json;
import tidemark.core.json.SourceFilter;

/** Merges the search options of a URL into the body, so that one parser reads both. The URL's values win. */
public final class SearchUrlParams {
    private static final List<String> QUERY_OPTIONS =
            List.of("df", "analyzer", "analyze_wildcard", "default_operator", "lenient");
    private static final List<String> FLAGS =
            List.of("explain", "version", "seq_no_primary_term", "track_scores", "track_total_hits");
    private static final List<String> VALUES = List.of("from", "size", "timeout", "terminate_after", "min_score");
    private static final List<String> LISTS = List.of("stored_fields", "docvalue_fields", "stats");
    private static final List<String> SUGGEST_OPTIONS = List.of("suggest_text", "suggest_size", "suggest_mode");

    /** The parameters that define a {@code query_string} query. */
    public static final List<String> QUERY =
            ImmutableList.<String>builder().add("q").addAll(QUERY_OPTIONS).build();

    static final List<String> SEARCH = ImmutableList.<String>builder()
            .addAll(QUERY)
            .addAll(FLAGS)
            .addAll(VALUES)
            .addAll(LISTS)
            .addAll(Params.SOURCE_FILTER)
            .add("sort", "suggest_field")
            .addAll(SUGGEST_OPTIONS)
            .build();

    private SearchUrlParams() {}

    /** Returns the request's body with the search options of its URL merged in. */
    public static ObjectNode body(Request request) {
        return overlay(object(request.tree(0, request.body().length)), request.params());
    }

    private static ObjectNode overlay(ObjectNode body, Params params) {
        if (params.hasAny(SEARCH)) {
            query(params).ifPresent(query -> body.set("query", query));
            FLAGS.forEach(name ->
                    params.string(name).ifPresent(flag -> body.put(name, flag.isEmpty() ? "true" : flag)));
            VALUES.forEach(name -> params.string(name).ifPresent(value -> body.put(name, value)));
            LISTS.stream().filter(params::has).forEach(name -> body.set(name, Json.tree(params.list(name))));
            params.sourceFilter().ifPresent(filter -> body.set("_source", source(filter)));
            addSorts(params.list("sort"), body);
            addSuggestion(params, body);
        }
        return body;
    }

    /** Does the same as {@link #body}, for a body that may hold only a query. */
    static ObjectNode queryBody(Request request) {
        ObjectNode body = object(request.tree(0, request.body().length));
        refuseAllBut(body, List.of("query"));
        return overlay(body, request.params());
    }

    static void refuseAllBut(ObjectNode body, List<String> keys) {
        body.fieldNames().forEachRemaining(key -> {
            if (!keys.contains(key)) {
                throw ErrorType.PARSING.exception("request does not support [" + key + "]");
            }
        });
    }

    static ObjectNode object(JsonNode body) {
        if (body instanceof ObjectNode object) {
            return object;
        }
        throw ErrorType.PARSING.exception("the body of a search must be a JSON object");
    }

    private static Optional<JsonNode> query(Params params) {
        refuseWithout(params, "q", QUERY_OPTIONS);
        return params.string("q").map(text -> {
            ObjectNode options = Json.object().put("query", text);
            for (String name : QUERY_OPTIONS) {
                params.string(name).ifPresent(value -> options.put(name.equals("df") ? "default_field" : name, value));
            }
            return Json.object().set("query_string", options);
        });
    }

    private static JsonNode source(SourceFilter filter) {
        if (!filter.enabled()) {
            return Json.tree(false);
        }
        ObjectNode source = Json.object();
        source.set("includes", Json.tree(filter.includes()));
        return source.set("excludes", Json.tree(filter.excludes()));
    }

    /** Appends the URL's sorts to those of the body. Each is {@code field} or {@code field:order}. */
    private static void addSorts(List<String> sorts, ObjectNode body) {
        if (sorts.isEmpty()) {
            return;
        }
        ArrayNode all = body.get("sort") instanceof ArrayNode given ? given : Json.array();
        if (body.hasNonNull("sort") && !body.get("sort").isArray()) {
            all.add(body.get("sort"));
        }
        for (String sort : sorts) {
            int colon = sort.lastIndexOf(':');
            if (colon < 0) {
                all.add(sort);
            } else {
                all.addObject().put(sort.substring(0, colon), sort.substring(colon + 1));
            }
        }
        body.set("sort", all);
    }

    private static void addSuggestion(Params params, ObjectNode body) {
        refuseWithout(params, "suggest_field", SUGGEST_OPTIONS);
        params.string("suggest_field").ifPresent(field -> {
            ObjectNode suggestion = body.putObject("suggest").putObject(field);
            params.string("suggest_text").or(() -> params.string("q")).ifPresent(text -> suggestion.put("text", text));
            ObjectNode term = suggestion.putObject("term").put("field", field);
            params.string("suggest_size").ifPresent(size -> term.put("size", size));
            params.string("suggest_mode").ifPresent(mode -> term.put("suggest_mode", mode));
        });
    }

    private static void refuseWithout(Params params, String needed, List<String> options) {
        if (!params.has(needed) && params.hasAny(options)) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("the parameters "
                    + options.stream().filter(params::has).toList() + " mean nothing without [" + needed + "]");
        }
    }
}
