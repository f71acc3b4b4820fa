package tidemark.api.rest.indices;

import static tidemark.api.http.HttpMethod.DELETE;
import static tidemark.api.http.HttpMethod.GET;
import static tidemark.api.http.HttpMethod.POST;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import tidemark.api.http.ErrorBodies;
import tidemark.api.http.Reply;
import tidemark.api.http.Request;
import tidemark.api.http.Route;
import tidemark.cluster.remap.RemapService;
import tidemark.core.access.IndexPrivilege;
import tidemark.core.catalog.FlatSettings;
import tidemark.core.catalog.IndexAccess;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.catalog.Remap;
import tidemark.core.error.ErrorType;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;
import tidemark.core.shard.RemapProgress;

/** The {@code _remap} routes, which start a remap, report on it and cancel it. */
public record RemapRoutes(RemapService remaps) {
    private static final String PATH = "/{index}/_remap";

    public List<Route> routes() {
        return List.of(
                Route.on(POST)
                        .at(PATH)
                        .params("wait_for_completion")
                        .requiredBody()
                        .needs(IndexPrivilege.MANAGE)
                        .to(this::start),
                Route.on(GET).at(PATH).needs(IndexPrivilege.MANAGE).to(this::report),
                Route.on(DELETE).at(PATH).needs(IndexPrivilege.MANAGE).to(this::cancel));
    }

    private Reply start(Request request) {
        boolean waits = request.params().bool("wait_for_completion", true);
        JsonCursor body = request.json("remap", ErrorType.X_CONTENT_PARSE).allowing("mappings", "settings");
        IndexMetadata started = remaps.start(
                request.path("index"),
                body.optional("mappings").map(JsonCursor::node).orElseGet(Json::object),
                body.optional("settings")
                        .map(JsonCursor::node)
                        .map(FlatSettings::parse)
                        .orElse(FlatSettings.EMPTY));
        if (waits) {
            remaps.awaitEnd(started).ifPresent(failure -> {
                throw RebuildErrors.shownTo(request.caller(), request.path("index"), failure)
                        .exception();
            });
        }
        return Reply.ok(Json.object().put("acknowledged", true).put("state", waits ? "completed" : "running"));
    }

    private Reply report(Request request) {
        IndexMetadata index = remaps.catalogs().current().wholeIndex(request.path("index"), IndexAccess.READ_METADATA);
        ObjectNode report = Json.object();
        switch (index.remap().orElse(null)) {
            case null -> report.put("state", index.generation() == 0 ? "none" : "completed");
            case Remap.Failed failed ->
                report.put("state", "failed")
                        .set(
                                "error",
                                ErrorBodies.plain(RebuildErrors.shownTo(
                                        request.caller(), request.path("index"), failed.failure())));
            case Remap.Running running -> {
                RemapProgress progress = remaps.progress(index);
                report.put("state", "running").put("done", progress.done()).put("total", progress.total());
            }
        }
        return Reply.ok(report);
    }

    private Reply cancel(Request request) {
        remaps.cancel(request.path("index"));
        return Reply.acknowledged();
    }
}
