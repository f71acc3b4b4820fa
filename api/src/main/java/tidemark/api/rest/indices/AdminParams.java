package tidemark.api.rest.indices;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.Function;
import tidemark.api.http.HttpMethod;
import tidemark.api.http.Reply;
import tidemark.api.http.Request;
import tidemark.api.http.Route;
import tidemark.core.catalog.Catalog;
import tidemark.core.catalog.IndexAccess;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.catalog.IndexOptions;

/** What the routes that read or change the catalog have in common. */
public final class AdminParams {
    /**
     * These steer an Elasticsearch request's dealings with the master. Here every request sees the current catalog, and
     * a change holds everywhere once it is answered, so there is nothing to choose or to wait for.
     */
    public static final List<String> MASTER = List.of("master_timeout", "cluster_manager_timeout", "timeout", "local");

    private AdminParams() {}

    /** The indices that the path names, or all if it names none. */
    public static List<IndexMetadata> indices(
            Request request, Catalog catalog, IndexOptions defaults, IndexAccess access) {
        return catalog.indices(request.pathList("index"), defaults.overriddenBy(request.params()::optional), access);
    }

    static Route.Builder route(HttpMethod... methods) {
        return Route.on(methods).params(MASTER);
    }

    static Route.Builder indicesRoute(HttpMethod... methods) {
        return route(methods).params(IndexOptions.PARAMS);
    }

    /** The usual reply about indices: an object for each, under its name. */
    static Reply byIndex(List<IndexMetadata> indices, Function<IndexMetadata, JsonNode> description) {
        // The tree of each index is dropped once it is written.
        return Reply.ok(json -> {
            json.writeStartObject();
            for (IndexMetadata index : indices) {
                json.writeFieldName(index.name());
                json.writeTree(description.apply(index));
            }
            json.writeEndObject();
        });
    }
}
