package tidemark.api.rest.indices;

import static tidemark.api.http.HttpMethod.DELETE;
import static tidemark.api.http.HttpMethod.GET;
import static tidemark.api.http.HttpMethod.POST;
import static tidemark.api.http.HttpMethod.PUT;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import tidemark.api.http.ErrorBodies;
import tidemark.api.http.Reply;
import tidemark.api.http.Request;
import tidemark.api.http.Route;
import tidemark.cluster.health.ActiveShardCount;
import tidemark.cluster.move.MoveRequest;
import tidemark.cluster.move.MoveService;
import tidemark.core.access.IndexPrivilege;
import tidemark.core.catalog.IndexAccess;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.catalog.IndexSpec;
import tidemark.core.catalog.IndexStage;
import tidemark.core.error.ErrorType;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;
import tidemark.core.shard.ShardId;

/** The routes that move an index to other shards ({@code _move}), or copy it there under another name. */
public record MoveRoutes(MoveService moves) {
    private static final String PATH = "/{index}/_move";
    private static final String WAIT = "wait_for_completion";

    public List<Route> routes() {
        return List.of(
                Route.on(POST)
                        .at(PATH)
                        .params(WAIT)
                        .optionalBody()
                        .needs(IndexPrivilege.MANAGE)
                        .to(this::move),
                Route.on(GET).at(PATH).needs(IndexPrivilege.MANAGE).to(this::report),
                Route.on(DELETE).at(PATH).needs(IndexPrivilege.MANAGE).to(this::cancel),
                copyRoute("_split", MoveRequest.Kind.SPLIT),
                copyRoute("_shrink", MoveRequest.Kind.SHRINK),
                copyRoute("_clone", MoveRequest.Kind.CLONE));
    }

    private Route copyRoute(String verb, MoveRequest.Kind kind) {
        return AdminParams.route(PUT, POST)
                .at("/{index}/" + verb + "/{target}")
                .params(WAIT, ActiveShardCount.PARAM)
                .optionalBody()
                .needs(IndexPrivilege.MANAGE)
                .to(request -> copy(request, kind));
    }

    private Reply move(Request request) {
        JsonCursor body = request.json("move", ErrorType.X_CONTENT_PARSE).allowing("settings", "partitions");
        boolean completed = run(request, parse(MoveRequest.Kind.MOVE, Optional.empty(), body));
        return Reply.ok(Json.object().put("acknowledged", true).put("state", completed ? "completed" : "running"));
    }

    private Reply copy(Request request, MoveRequest.Kind kind) {
        String name = request.path("target");
        ActiveShardCount copies = request.params()
                .optional(ActiveShardCount.PARAM)
                .map(ActiveShardCount::parse)
                .orElse(ActiveShardCount.ONE);
        JsonCursor body =
                request.json("resize", ErrorType.X_CONTENT_PARSE).allowing("settings", "aliases", "partitions");
        MoveRequest copy = parse(kind, Optional.of(name), body);
        // The copy shows every document under a name for which the caller may have other rights.
        request.caller().require(IndexPrivilege.READ, request.path("index"));
        request.caller().require(IndexPrivilege.MANAGE, name);
        AdminParams.authorizeAliases(request.caller(), name, body.node());
        boolean started = run(request, copy)
                && moves.catalogs().lastKnown().index(name).stream()
                        .flatMap(index -> index.partitions().stream())
                        .allMatch(partition -> copies.isMet(moves.cluster().view(), partition));
        return Reply.ok(Json.object()
                .put("acknowledged", true)
                .put("shards_acknowledged", started)
                .put("index", name));
    }

    /** Starts the move, and returns whether it has waited for its end. */
    private boolean run(Request request, MoveRequest move) {
        boolean waits = request.params().bool(WAIT, true);
        IndexMetadata started = moves.start(request.path("index"), move);
        if (waits) {
            moves.awaitEnd(started).ifPresent(failure -> {
                throw RebuildErrors.shownTo(request.caller(), request.path("index"), failure)
                        .exception();
            });
        }
        return waits;
    }

    private static MoveRequest parse(MoveRequest.Kind kind, Optional<String> copyName, JsonCursor body) {
        List<Integer> partitions = body.optional("partitions").stream()
                .flatMap(list -> list.elements().stream())
                .map(JsonCursor::integer)
                .toList();
        return new MoveRequest(kind, copyName, IndexSpec.parse(body), partitions);
    }

    private Reply report(Request request) {
        IndexMetadata index = moves.catalogs().current().wholeIndex(request.path("index"), IndexAccess.READ_METADATA);
        ObjectNode report = Json.object();
        switch (index.stage()) {
            case IndexStage.Moving move ->
                report.put("state", "running")
                        .put("phase", move.fenced() ? "switching" : "copying")
                        .putObject("target")
                        .put("index", move.name())
                        .set("partitions", Json.tree(move.partitions()));
            case IndexStage.MoveEnded ended -> {
                report.put("state", ended.failure().isPresent() ? "failed" : "completed");
                ended.failure()
                        .map(failure -> RebuildErrors.shownTo(request.caller(), request.path("index"), failure))
                        .ifPresent(failure -> report.set("error", ErrorBodies.plain(failure)));
            }
            default -> report.put("state", "none");
        }
        report.set(
                "partitions",
                Json.tree(index.shards().stream().map(ShardId::partition).toList()));
        return Reply.ok(report);
    }

    private Reply cancel(Request request) {
        moves.cancel(request.path("index"));
        return Reply.acknowledged();
    }
}
