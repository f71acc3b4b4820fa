package tidemark.api.rest.byquery;

import static tidemark.api.http.HttpMethod.POST;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tidemark.api.http.Reply;
import tidemark.api.http.Request;
import tidemark.api.http.Route;
import tidemark.api.rest.search.SearchOptions;
import tidemark.api.rest.search.SearchUrlParams;
import tidemark.api.rest.tasks.TaskReplies;
import tidemark.api.rest.tasks.TaskRights;
import tidemark.api.rest.tasks.TaskRunner;
import tidemark.cluster.byquery.ByQueryService;
import tidemark.cluster.byquery.Job;
import tidemark.cluster.byquery.JobAction;
import tidemark.cluster.byquery.JobOptions;
import tidemark.cluster.byquery.JobProgress;
import tidemark.cluster.byquery.JobQuery;
import tidemark.cluster.byquery.JobScript;
import tidemark.cluster.byquery.Reindex;
import tidemark.cluster.catalog.CatalogService;
import tidemark.cluster.routing.RoutedTasks;
import tidemark.cluster.search.SearchScope;
import tidemark.cluster.task.TaskId;
import tidemark.cluster.task.TaskSpec;
import tidemark.core.access.ClusterPrivilege;
import tidemark.core.access.IndexPrivilege;
import tidemark.core.catalog.DateMathNames;
import tidemark.core.error.ErrorType;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;
import tidemark.core.json.SourceFilter;
import tidemark.script.ScriptRequestParser;

/** The routes {@code _update_by_query}, {@code _delete_by_query} and {@code _reindex}, and those that rethrottle them. */
public record ByQueryRoutes(ByQueryService service, CatalogService catalogs, RoutedTasks tasks, InstantSource clock) {

    public List<Route> routes() {
        return List.of(
                inPlace("/{index}/_update_by_query")
                        .params("pipeline")
                        .needs(IndexPrivilege.INDEX)
                        .to(this::update),
                inPlace("/{index}/_delete_by_query")
                        .needs(IndexPrivilege.DELETE)
                        .to(this::delete),
                Route.on(POST)
                        .at("/_reindex")
                        .params(JobOptionsParser.PARAMS)
                        .params("require_alias", "search_timeout")
                        .requiredBody()
                        .checksEachIndex(IndexPrivilege.CREATE_DOC)
                        .to(this::reindex),
                Route.on(POST)
                        .at(
                                "/_reindex/{task_id}/_rethrottle",
                                "/_update_by_query/{task_id}/_rethrottle",
                                "/_delete_by_query/{task_id}/_rethrottle")
                        .params("requests_per_second", TaskReplies.GROUP_BY)
                        .forAnyCaller()
                        .to(this::rethrottle));
    }

    private static Route.Builder inPlace(String path) {
        return Route.on(POST)
                .at(path)
                .params(JobOptionsParser.PARAMS)
                .params(SearchUrlParams.QUERY)
                .params(SearchOptions.SCOPE)
                .params("scroll_size", "size", "sort", "request_cache", "search_timeout")
                .optionalBody();
    }

    private Reply update(Request request) {
        JsonCursor body = searchBody(request);
        JobQuery query = select(request, body, Set.of("conflicts", "max_docs", "script"));
        if (!query.fields().equals(SourceFilter.ALL)) {
            throw ErrorType.invalid(
                    "a filtered _source is not supported in this context: the update would drop fields");
        }
        return run(request, query, new JobAction.Update(script(body)), JobOptionsParser.parse(request, body));
    }

    private Reply delete(Request request) {
        JsonCursor body = searchBody(request);
        JobQuery query = select(request, body, Set.of("conflicts", "max_docs"));
        JobOptions options = JobOptionsParser.parse(request, body);
        if (!body.has("query")) {
            throw ErrorType.invalid("query is missing");
        }
        return run(request, query, new JobAction.Delete(), options);
    }

    private Reply reindex(Request request) {
        JsonCursor body = reindexBody(request);
        JobOptions options = JobOptionsParser.parse(request, body);
        JsonCursor source = section(body, "source");
        if (source.has("remote") && options.slices() != 1) {
            throw ErrorType.invalid("reindex from remote sources doesn't support slices > 1 but was ["
                    + request.params().string("slices", "") + "]");
        }
        List<String> indices = indicesOf(source);
        JobQuery query = JobQueryParser.parse(
                SearchScope.of(
                        DateMathNames.resolveAll(indices, InstantSource.system()),
                        request.caller().principal()),
                source,
                Set.of("index", "size", "remote"));
        Reindex copy = ReindexDestParser.parse(
                section(body, "dest"), request.params().bool("require_alias", false), script(body));
        if (indices.isEmpty()) {
            throw ErrorType.invalid("use _all if you really want to copy from all existing indexes");
        }
        if (!query.fields().enabled()) {
            throw ErrorType.invalid("_source:false is not supported in this context");
        }
        return run(request, query, copy, options);
    }

    private static JsonCursor reindexBody(Request request) {
        return request.json("reindex", ErrorType.X_CONTENT_PARSE)
                .allowing("source", "dest", "script", "conflicts", "max_docs", "size");
    }

    private static List<String> indicesOf(JsonCursor source) {
        return source.optional("index").map(JsonCursor::strings).orElse(List.of()).stream()
                .flatMap(Splitter.on(',')::splitToStream)
                .toList();
    }

    private Reply run(Request request, JobQuery query, JobAction action, JobOptions options) {
        request.params()
                .string("search_timeout")
                .ifPresent(timeout -> query.search().put("timeout", timeout));
        if (options.conflicts() == JobOptions.Conflicts.RECHECK) {
            checkRecheckable(query, action);
        }
        if (query.search().has("slice") && options.slices() != 1) {
            throw ErrorType.invalid("can't specify both manual and automatic slicing at the same time");
        }
        Job job = new Job(query, action, options, new JobProgress());
        service.check(job);
        TaskSpec spec = describe(job).throttledTo(options.writesPerSecond()).withStatus(job::status);
        return new TaskRunner(tasks.local()).run(request, spec, task -> {
            Stopwatch took = Stopwatch.createStarted();
            service.run(job, task);
            return JobReplies.of(job, task, took.elapsed());
        });
    }

    private static TaskSpec describe(Job job) {
        String source =
                job.query().remote().map(remote -> "[" + remote.address() + "]").orElse("")
                        + job.query().scope().indices();
        return switch (job.action()) {
            case JobAction.Update update ->
                TaskSpec.of("indices:data/write/update/byquery", () -> "update-by-query " + source);
            case JobAction.Delete delete ->
                TaskSpec.of("indices:data/write/delete/byquery", () -> "delete-by-query " + source);
            case Reindex copy ->
                TaskSpec.of(
                        "indices:data/write/reindex", () -> "reindex from " + source + " to [" + copy.index() + "]");
        };
    }

    private Reply rethrottle(Request request) {
        TaskRights.requireUnlessOwn(request, ClusterPrivilege.MANAGE, tasks);
        double rate = JobOptionsParser.writesPerSecond(request.params()
                .string("requests_per_second")
                .orElseThrow(
                        () -> ErrorType.ILLEGAL_ARGUMENT.exception("requests_per_second is a required parameter")));
        TaskReplies.Grouping grouping = TaskReplies.grouping(request.params());
        return TaskReplies.of(
                TaskRights.shown(request.caller(), tasks.rethrottle(TaskId.parse(request.path("task_id")), rate)),
                grouping,
                true);
    }

    private static void checkRecheckable(JobQuery query, JobAction action) {
        if (action instanceof Reindex) {
            throw ErrorType.invalid(
                    "[conflicts=recheck] is not for a reindex, whose conflicts are with the destination");
        }
        if (query.search().has("min_score")) {
            throw ErrorType.invalid(
                    "[conflicts=recheck] cannot go with [min_score], since a score depends on the other documents");
        }
    }

    private static JsonCursor searchBody(Request request) {
        ObjectNode body = SearchUrlParams.body(request);
        // On these routes, the size in the URL limits the job and not a batch.
        if (request.params().has("size")) {
            body.remove("size");
        }
        // On these routes, the timeout in the URL applies to the writes and not to the search.
        if (request.params().has("timeout")) {
            body.remove("timeout");
        }
        return JsonCursor.of(body, "request", ErrorType.PARSING);
    }

    private static JobQuery select(Request request, JsonCursor body, Set<String> others) {
        JobQuery query = JobQueryParser.parse(SearchOptions.scope(request), body, others);
        if (request.params().has("scroll_size")) {
            query.search().put("size", request.params().integer("scroll_size", 0));
        }
        return query;
    }

    private static JsonCursor section(JsonCursor body, String name) {
        return body.optional(name).orElseGet(() -> JsonCursor.of(Json.object(), name, ErrorType.X_CONTENT_PARSE));
    }

    private @Nullable JobScript script(JsonCursor body) {
        return body.optional("script")
                .map(script -> JobScript.of(ScriptRequestParser.parse(script, catalogs::current), clock.millis()))
                .orElse(null);
    }
}
