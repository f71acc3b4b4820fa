package tidemark.api.rest.cluster;

import static tidemark.api.http.Method.GET;
import static tidemark.api.http.Method.HEAD;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import tidemark.api.http.Reply;
import tidemark.api.http.Request;
import tidemark.api.http.Route;
import tidemark.api.http.ShardCounts;
import tidemark.core.error.ErrorType;
import tidemark.core.json.Json;
import tidemark.core.json.Wildcards;
import tidemark.search.field.IndexSchema;

/** Introduces the server as Elasticsearch 9, by whose version number clients and tools choose their requests. */
public final class InfoRoutes {
    private static final String API_VERSION = "9.3.0";

    private final NodeIdentity node;

    public InfoRoutes(NodeIdentity node) {
        this.node = node;
    }

    public List<Route> routes() {
        return List.of(
                Route.on(GET, HEAD).at("/").to(request -> info()),
                Route.on(GET)
                        .at("/_nodes", "/_nodes/http", "/_nodes/{nodes}", "/_nodes/{nodes}/http")
                        .params("flat_settings", "timeout")
                        .to(this::nodes));
    }

    private Reply info() {
        ObjectNode json = Json.object()
                .put("name", node.name())
                .put("cluster_name", node.clusterName())
                .put("cluster_uuid", node.clusterUuid());
        // The Java client insists on the build's hash and date. Reproducible builds record neither.
        json.putObject("version")
                .put("number", API_VERSION)
                .put("distribution", "tidemark")
                .put("build_flavor", "default")
                .put("build_type", "tar")
                .put("build_hash", "unknown")
                .put("build_date", Instant.EPOCH.toString())
                .put("build_snapshot", false)
                .put("lucene_version", IndexSchema.luceneVersion())
                .put("minimum_wire_compatibility_version", "8.19.0")
                .put("minimum_index_compatibility_version", "8.0.0");
        return Reply.ok(json.put("tagline", "You Know, for Search"));
    }

    /** What a client that sniffs needs: where each node takes HTTP requests. */
    private Reply nodes(Request request) {
        for (String selector : request.pathList("nodes")) {
            if (!selector.equals("_all") && !selector.equals("_local") && !Wildcards.matches(selector, node.name())) {
                throw ErrorType.ILLEGAL_ARGUMENT.exception("[_nodes/" + selector
                        + "] is not supported: it takes [_all], [_local] or a node's name, and reports only [http]");
            }
        }
        ObjectNode json = Json.object();
        json.set("_nodes", new ShardCounts(1).toJson());
        ObjectNode self = json.put("cluster_name", node.clusterName())
                .putObject("nodes")
                .putObject(node.name())
                .put("name", node.name())
                .put("host", node.ip())
                .put("ip", node.ip())
                .put("version", API_VERSION);
        self.putArray("roles").add("data").add("master");
        self.putObject("http").put("publish_address", node.publishAddress());
        return Reply.ok(json);
    }
}
