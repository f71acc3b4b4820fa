package tidemark.api.rest.documents;

import static tidemark.api.http.HttpMethod.DELETE;
import static tidemark.api.http.HttpMethod.POST;
import static tidemark.api.http.HttpMethod.PUT;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import tidemark.api.http.Params;
import tidemark.api.http.Reply;
import tidemark.api.http.Request;
import tidemark.api.http.Route;
import tidemark.api.idempotency.ResumableHandler;
import tidemark.api.operation.ParsedWrite;
import tidemark.api.operation.WriteConditionParser;
import tidemark.api.operation.WriteParser;
import tidemark.api.operation.WriteReplies;
import tidemark.api.operation.WriteVerb;
import tidemark.cluster.catalog.CatalogService;
import tidemark.cluster.journal.Journal;
import tidemark.cluster.write.IndexPipelines;
import tidemark.cluster.write.WriteOptions;
import tidemark.cluster.write.WriteRequest;
import tidemark.cluster.write.WriteResult;
import tidemark.cluster.write.WriteService;
import tidemark.core.access.IndexPrivilege;
import tidemark.core.json.SourceFilter;
import tidemark.core.write.WriteOutcome;

/** The routes that write documents: index, create, update, delete and bulk. */
public final class WriteRoutes {
    /**
     * These parameters are costly: a refresh writes a Lucene segment, a pipeline may run scripts, and a source filter
     * parses a document of any size.
     */
    private static final List<String> COSTLY = ImmutableList.<String>builder()
            .add("refresh", "pipeline")
            .addAll(Params.SOURCE_FILTER)
            .build();

    private final WriteService writes;
    private final WriteParser parser;
    private final WriteReplies replies;
    private final BulkHandler bulk;
    private final Predicate<String> hasPipelines;

    public WriteRoutes(WriteService writes, CatalogService catalogs) {
        this.parser = new WriteParser(catalogs::current);
        this.writes = writes;
        this.replies = new WriteReplies(catalogs);
        this.bulk = new BulkHandler(writes, parser, replies);
        this.hasPipelines = index -> IndexPipelines.anyFor(catalogs.lastKnown(), index);
    }

    public List<Route> routes() {
        return List.of(
                putting(Route.on(PUT, POST).at("/{index}/_doc/{id}"))
                        .checksEachIndex(IndexPrivilege.CREATE_DOC)
                        .to(single(WriteVerb.INDEX)),
                putting(Route.on(POST).at("/{index}/_doc"))
                        .checksEachIndex(IndexPrivilege.CREATE_DOC)
                        .to(single(WriteVerb.INDEX)),
                putting(Route.on(PUT, POST).at("/{index}/_create/{id}"))
                        .checksEachIndex(IndexPrivilege.CREATE_DOC)
                        .to(single(WriteVerb.CREATE)),
                storing(Route.on(POST).at("/{index}/_update/{id}"))
                        .params(WriteConditionParser.NAMES)
                        .params(Params.SOURCE_FILTER)
                        .params("retry_on_conflict", "pipeline")
                        .briefWithout(COSTLY, hasPipelines)
                        .checksEachIndex(IndexPrivilege.INDEX)
                        .to(single(WriteVerb.UPDATE)),
                writing(Route.on(DELETE).at("/{index}/_doc/{id}"))
                        .params(WriteConditionParser.NAMES)
                        .briefWithout(COSTLY)
                        .checksEachIndex(IndexPrivilege.DELETE)
                        .to(single(WriteVerb.DELETE)),
                storing(Route.on(PUT, POST).at("/_bulk", "/{index}/_bulk"))
                        .params(Params.SOURCE_FILTER)
                        .params("pipeline", "require_data_stream")
                        .checksEachIndex(IndexPrivilege.CREATE_DOC, IndexPrivilege.DELETE)
                        .to(new ResumableHandler(bulk::answer)));
    }

    private static Route.Builder writing(Route.Builder route) {
        return route.params(WriteOptionsParser.NAMES).params("routing");
    }

    /**
     * Adds the parameters of a write with a body. {@code include_source_on_error} has no effect, because no parsing
     * error quotes the document.
     */
    private static Route.Builder storing(Route.Builder route) {
        return writing(route).params("require_alias", "include_source_on_error").requiredBody();
    }

    private Route.Builder putting(Route.Builder route) {
        return storing(route)
                .briefWithout(COSTLY, hasPipelines)
                .params(WriteConditionParser.NAMES)
                .params("op_type", "pipeline", "require_data_stream");
    }

    private Route.Handler single(WriteVerb verb) {
        return new ResumableHandler((request, journal) -> write(verb, request, journal));
    }

    private ParsedWrite parse(WriteVerb verb, Request request) {
        if (verb == WriteVerb.UPDATE) {
            request.reserveTree(0, request.body().length);
        }
        Params params = request.params();
        return parser.parse(
                verb.refinedBy(params::optional),
                request.path("index"),
                request.optionalPath("id").orElse(null),
                params::optional,
                request.body(),
                params.sourceFilter().orElse(SourceFilter.NONE));
    }

    private Reply write(WriteVerb verb, Request request, Optional<Journal> journal) {
        WriteOptions options = WriteOptionsParser.parse(request);
        ParsedWrite write = parse(verb, request);
        List<WriteRequest> one = List.of(write.request());
        WriteResult result =
                (journal.isPresent() ? journal.get().write(one, options) : writes.write(one, options)).getFirst();
        return switch (result.outcome()) {
            case WriteOutcome.Failed failed -> throw failed.failure().exception();
            case WriteOutcome.Done done -> replies.reply(result, done, write.returned(), options.refresh());
        };
    }
}
