package tidemark.cluster.search;

import com.google.common.base.Stopwatch;
import com.google.common.base.Ticker;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tidemark.core.catalog.Catalog;
import tidemark.core.catalog.IndexAccess;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.memory.MemoryBudget;
import tidemark.search.shard.ShardTarget;

/**
 * Holds the search contexts of one node: its open scrolls and points in time. Any thread may call.
 *
 * <p>A context ends when it is freed, when it has been idle for its keep-alive time, or when one of its indices is
 * deleted. Its snapshots are released once no request uses it.
 */
final class SearchContexts implements AutoCloseable {
    private final UUID node;
    private final SearchLimits limits;
    private final Ticker clock;
    private final Map<SearchContextId, View> views = new HashMap<>();

    SearchContexts(UUID node, SearchLimits limits, Ticker clock) {
        this.node = node;
        this.limits = limits;
        this.clock = clock;
    }

    /** One scroll or point in time. Whoever got it from {@link #open} or {@link #use} closes it to end that use. */
    final class View implements AutoCloseable {
        private final SearchContextId id;
        private final SearchSnapshots snapshots;
        private final MemoryBudget.Account memory;
        private Duration keepAlive;
        private final Stopwatch idle = Stopwatch.createStarted(clock);
        private int users = 1;
        private @Nullable ScrollState scroll;

        private View(SearchContextId id, SearchSnapshots snapshots, MemoryBudget.Account memory, Duration keepAlive) {
            this.id = id;
            this.snapshots = snapshots;
            this.memory = memory;
            this.keepAlive = keepAlive;
        }

        SearchContextId id() {
            return id;
        }

        List<ShardTarget> targets() {
            return snapshots.targets();
        }

        List<ShardFailure> failures() {
            return snapshots.failures();
        }

        /**
         * Returns the scroll's position. Hold this object's monitor until {@link #moveTo}, so that no two requests
         * return the same page.
         */
        ScrollState scroll() {
            return Objects.requireNonNull(scroll);
        }

        synchronized void moveTo(ScrollState position) {
            scroll = position;
        }

        @Override
        public void close() {
            synchronized (SearchContexts.this) {
                users--;
                idle.reset().start();
                releaseIfDone();
            }
        }

        private boolean isOver(Catalog catalog) {
            boolean expired = users == 0 && idle.elapsed().compareTo(keepAlive) > 0;
            return expired
                    || targets().stream()
                            .anyMatch(target -> catalog.index(target.index().name())
                                    .filter(current ->
                                            current.uuid().equals(target.shard().index()))
                                    .isEmpty());
        }

        private void releaseIfDone() {
            if (users == 0 && !views.containsKey(id)) {
                snapshots.close();
                memory.close();
            }
        }
    }

    /** Opens a context. It takes ownership of the snapshots and of the memory account, and closes them if it throws. */
    synchronized View open(
            SearchContextId.Kind kind, SearchSnapshots snapshots, MemoryBudget.Account memory, Duration keepAlive) {
        View view = new View(new SearchContextId(kind, node, UUID.randomUUID()), snapshots, memory, keepAlive);
        if (views.size() >= limits.openViews()) {
            view.close();
            throw ErrorType.TOO_MANY_SCROLL_CONTEXTS.exception("Trying to create too many scroll contexts and points in"
                    + " time. Must be less than or equal to: [" + limits.openViews()
                    + "]. Clear those that are done with.");
        }
        views.put(view.id, view);
        return view;
    }

    /**
     * Starts a use of a context, and throws if the context has ended. A given keep-alive time replaces the earlier one.
     */
    synchronized View use(SearchContextId id, Optional<Duration> keepAlive, Catalog catalog) {
        keepAlive.ifPresent(limits::checkKeepAlive);
        View view = views.get(id);
        if (view == null || view.isOver(catalog)) {
            free(id);
            Failure missing = ErrorType.SEARCH_CONTEXT_MISSING.failure("No search context found for id [" + id + "]");
            throw ErrorType.SEARCH_PHASE_EXECUTION
                    .failure("all shards failed")
                    .withStatus(missing.status())
                    .causedBy(missing)
                    .exception();
        }
        view.targets()
                .forEach(target ->
                        catalog.index(target.index().name()).orElseThrow().require(IndexAccess.READ));
        view.keepAlive = keepAlive.orElse(view.keepAlive);
        view.users++;
        return view;
    }

    /** Frees a context, and returns how many shards it held, or empty if it was not open. */
    @CanIgnoreReturnValue
    synchronized Optional<Integer> free(SearchContextId id) {
        View view = views.remove(id);
        if (view == null) {
            return Optional.empty();
        }
        view.releaseIfDone();
        return Optional.of(view.targets().size());
    }

    synchronized List<SearchContextId> ids() {
        return List.copyOf(views.keySet());
    }

    /** Frees the contexts that have expired or whose index has been deleted. */
    void sweep(Supplier<Catalog> catalogs) {
        // The ids are listed before the catalog is read, so an index that the catalog lacks has been deleted and is not
        // merely new.
        List<SearchContextId> ids = ids();
        if (!ids.isEmpty()) {
            Catalog catalog = catalogs.get();
            ids.forEach(id -> freeIfOver(id, catalog));
        }
    }

    @Override
    public void close() {
        ids().forEach(this::free);
    }

    private synchronized void freeIfOver(SearchContextId id, Catalog catalog) {
        View view = views.get(id);
        if (view != null && view.isOver(catalog)) {
            free(id);
        }
    }
}
