package tidemark.cluster.search;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Stopwatch;
import com.google.common.base.Ticker;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.cluster.catalog.CatalogService;
import tidemark.cluster.search.SearchCommand.Tolerance;
import tidemark.core.cluster.Cluster;
import tidemark.core.cluster.SearchPreference;
import tidemark.core.error.ErrorType;
import tidemark.core.json.Json;
import tidemark.core.memory.MemoryBudget;
import tidemark.core.shard.ShardOwners;
import tidemark.search.context.SearchDeadline;
import tidemark.search.context.SearchHeapEstimates;
import tidemark.search.request.PagingMode;
import tidemark.search.request.PointInTime;
import tidemark.search.request.SearchRequest;
import tidemark.search.shard.ShardSearch;
import tidemark.search.shard.ShardTarget;

/**
 * Coordinates searches over any number of shards. It admits a search, resolves its indices, pins a snapshot of each
 * shard, and has a {@link SearchExecution} run the phases.
 *
 * <p>Any thread may call, and does most of the work itself. The caller's function renders the reply while the hits are
 * still charged to the memory budget. One background thread frees expired scrolls and points in time. Closing stops
 * that thread, and frees those that are still open.
 */
public final class SearchCoordinator implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SearchCoordinator.class);
    private static final long SMALL_REQUEST_BYTES = 64 * 1024;

    private final CatalogService catalogs;
    private final ShardOwners owners;
    private final ShardSearch shards;
    private final MemoryBudget budget;
    private final SearchLimits limits;
    private final InstantSource clock;
    private final SearchThreads threads;
    private final Pinning pinning;

    private final SearchContexts views;
    private final ScheduledExecutorService sweeper = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("search-sweeper").factory());
    private final Future<?> sweeps;

    public SearchCoordinator(
            Cluster cluster,
            CatalogService catalogs,
            ShardOwners owners,
            ShardSearch shards,
            MemoryBudget budget,
            SearchLimits limits,
            InstantSource clock) {
        this.catalogs = catalogs;
        this.owners = owners;
        this.shards = shards;
        this.budget = budget;
        this.limits = limits;
        this.clock = clock;
        this.threads = new SearchThreads(limits);

        this.pinning = new Pinning(cluster, shards, threads);
        this.views = new SearchContexts(cluster.self().run(), limits, Ticker.systemTicker());
        this.sweeps = sweeper.scheduleWithFixedDelay(this::sweep, 1, 1, TimeUnit.SECONDS);
    }

    /** Returns the deadline of a search that arrives now. */
    SearchDeadline deadline(BooleanSupplier clientGone) {
        return new SearchDeadline(limits.deadline(), clientGone);
    }

    <T> T search(SearchCommand command, SearchDeadline deadline, Function<SearchResponse, T> reply) {
        Stopwatch took = Stopwatch.createStarted();
        Phases phases = new Phases(shards, threads, deadline);
        return admit(deadline, command.body(), resolver -> {
            Execution<T> execution = new Execution<>(phases, resolver.memory(), took, reply);
            if (command.scroll().isPresent()) {
                return startScroll(command, command.scroll().get(), resolver, execution, deadline);
            }
            SearchRequest search = resolver.parse(command.body());
            PagingMode.WINDOW.check(search);
            if (search.pointInTime().isPresent()) {
                try (SearchContexts.View view = use(search.pointInTime().get(), command.scope(), resolver)) {
                    return execution.window(
                            plan(command, search, view.targets(), resolver, phases), command, view.id());
                }
            }
            return pinning.during(
                    search,
                    liveTargets(command, search, resolver),
                    command.tolerance(),
                    deadline,
                    targets -> execution.window(plan(command, search, targets, resolver, phases), command, null));
        });
    }

    /** Counts all documents in the scope. */
    public long count(SearchScope scope) {
        return search(SearchCommand.counting(scope, Json.object()), withoutClient(), SearchResponse::count);
    }

    /** Answers with the next page of a scroll. If {@code reply} throws, the scroll does not move. */
    <T> T scroll(
            SearchContextId id,
            Optional<Duration> keepAlive,
            SearchDeadline deadline,
            Function<SearchResponse, T> reply) {
        Stopwatch took = Stopwatch.createStarted();
        Phases phases = new Phases(shards, threads, deadline);
        return admit(deadline, resolver -> {
            try (SearchContexts.View view = views.use(id, keepAlive, resolver.catalog())) {
                return new Execution<>(phases, resolver.memory(), took, reply).nextPage(view);
            }
        });
    }

    /** A newly opened point in time, with its number of shards and the failures of those that it lacks. */
    public record Opened(SearchContextId id, int shards, List<ShardFailure> failures) {}

    public Opened openPointInTime(SearchScope scope, Tolerance tolerance, Duration keepAlive) {
        SearchDeadline deadline = withoutClient();
        return admit(deadline, resolver -> {
            List<ShardTarget> live = resolver.targets(scope, tolerance.patience(Optional.empty()));
            try (SearchContexts.View view =
                    open(SearchContextId.Kind.POINT_IN_TIME, live, tolerance, keepAlive, 0, deadline)) {
                return new Opened(view.id(), view.targets().size(), view.failures());
            }
        });
    }

    /** Frees a scroll or a point in time, and returns how many shards it held, or empty if it was not open. */
    Optional<Integer> free(SearchContextId id) {
        return views.free(id);
    }

    int freeScrolls() {
        return views.ids().stream()
                .filter(id -> id.kind() == SearchContextId.Kind.SCROLL)
                .mapToInt(id -> views.free(id).orElse(0))
                .sum();
    }

    /**
     * Starts a scan of all documents that match a search.
     *
     * @param body a search, whose {@code size} is that of a batch; without a {@code sort} the order is the quickest
     */
    public DocumentScan scan(SearchScope scope, ObjectNode body) {
        SearchDeadline deadline = withoutClient();
        return admit(deadline, resolver -> {
            body.put("track_total_hits", true).putIfAbsent("sort", Json.tree("_doc"));
            SearchRequest search = resolver.parse(body);
            PagingMode.SCROLL.check(search);
            SearchSnapshots snapshots = pinning.pin(resolver.targets(scope), Tolerance.NEVER, deadline);
            SearchPlan plan = new SearchPlan(search, snapshots.targets(), clock.instant(), Tolerance.NEVER);
            return new DocumentScan(shards, threads, snapshots, budget.open("scan"), plan, this::withoutClient);
        });
    }

    /** Admits a request that explains or validates a query, and runs it with a {@link QueryInspection}. */
    public <T> T inspect(BooleanSupplier clientGone, Function<QueryInspection, T> questions) {
        SearchDeadline deadline = deadline(clientGone);
        return admit(
                deadline,
                resolver -> questions.apply(new QueryInspection(shards, resolver, clock.instant(), deadline)));
    }

    @Override
    public void close() {
        sweeps.cancel(true);
        sweeper.close();
        threads.close();
        views.close();
    }

    /** Returns a deadline that ignores client disconnects, for work that is brief or must go on without its client. */
    private SearchDeadline withoutClient() {
        return deadline(() -> false);
    }

    private <T> T admit(SearchDeadline deadline, Function<Resolver, T> work) {
        return admit(deadline, Json.object(), work);
    }

    private <T> T admit(SearchDeadline deadline, ObjectNode body, Function<Resolver, T> work) {
        Optional<Duration> timeout = SearchRequest.timeoutOf(body);
        return threads.admit(deadline, body, () -> {
            try (MemoryBudget.Account memory = budget.open("search results")) {
                return work.apply(
                        new Resolver(catalogs.current(timeout.orElse(ShardOwners.READ_TIMEOUT)), owners, memory));
            }
        });
    }

    private <T> T startScroll(
            SearchCommand command,
            Duration keepAlive,
            Resolver resolver,
            Execution<T> execution,
            SearchDeadline deadline) {
        command.body().putIfAbsent("track_total_hits", Json.tree(true));
        SearchRequest search = resolver.parse(command.body());
        PagingMode.SCROLL.check(search);
        List<ShardTarget> live = liveTargets(command, search, resolver);
        try (SearchContexts.View view = open(
                SearchContextId.Kind.SCROLL,
                live,
                command.tolerance(),
                keepAlive,
                SearchHeapEstimates.of(search.body()),
                deadline)) {
            try {
                return execution.firstPage(
                        plan(command, search, view.targets(), resolver, execution.phases()), command, view);
            } catch (RuntimeException e) {
                // The client will never learn the id, and so could not free the scroll.
                views.free(view.id());
                throw e;
            }
        }
    }

    private SearchContexts.View open(
            SearchContextId.Kind kind,
            List<ShardTarget> live,
            Tolerance tolerance,
            Duration keepAlive,
            long requestBytes,
            SearchDeadline deadline) {
        limits.checkKeepAlive(keepAlive);
        MemoryBudget.Account memory = budget.open("scroll");
        try {
            // Small requests are not charged, since the limit on open contexts already bounds their memory.
            memory.charge(requestBytes > SMALL_REQUEST_BYTES ? requestBytes : 0);
            return views.open(kind, pinning.pin(live, tolerance, deadline), memory, keepAlive);
        } catch (RuntimeException e) {
            memory.close();
            throw e;
        }
    }

    private SearchContexts.View use(PointInTime wanted, SearchScope scope, Resolver resolver) {
        if (!scope.indices().isEmpty()
                || !scope.routing().isEmpty()
                || !scope.preference().equals(SearchPreference.DEFAULT)) {
            throw ErrorType.invalid("[indices], [routing] and"
                    + " [preference] cannot be used with point in time, which has fixed the shards already");
        }
        return views.use(
                SearchContextId.parse(SearchContextId.Kind.POINT_IN_TIME, wanted.id()),
                wanted.keepAlive(),
                resolver.catalog());
    }

    private static List<ShardTarget> liveTargets(SearchCommand command, SearchRequest search, Resolver resolver) {
        return resolver.targets(command.scope(), command.tolerance().patience(search.timeout()));
    }

    private SearchPlan plan(
            SearchCommand command, SearchRequest search, List<ShardTarget> targets, Resolver resolver, Phases phases) {
        List<ShardTarget> boosted = command.scope().boost(targets, search.indexBoosts(), resolver.catalog());
        SearchPlan plan = new SearchPlan(search, boosted, clock.instant(), command.tolerance());
        return command.scoreGlobally() && targets.size() > 1 ? phases.survey(plan) : plan;
    }

    private void sweep() {
        try {
            views.sweep(catalogs::current);
        } catch (RuntimeException e) {
            LOG.warn("Could not look for abandoned scrolls; will try again", e);
        }
    }
}
