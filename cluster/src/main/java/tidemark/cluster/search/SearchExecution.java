package tidemark.cluster.search;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.json.Json;
import tidemark.core.memory.MemoryBudget;
import tidemark.search.aggregation.Aggregations;
import tidemark.search.aggregation.tree.BucketScope;
import tidemark.search.aggregation.tree.InexactBucketsException;
import tidemark.search.aggregation.tree.PartialResult;
import tidemark.search.aggregation.tree.ReduceContext;
import tidemark.search.aggregation.tree.TopHitsFetchRequest;
import tidemark.search.context.SearchDeadline;
import tidemark.search.fetch.SearchHit;
import tidemark.search.fetch.SearchHits;
import tidemark.search.merge.MergedPage;
import tidemark.search.query.TermExpansions;
import tidemark.search.request.FieldCollapse;
import tidemark.search.request.PagingMode;
import tidemark.search.request.SearchRequest;
import tidemark.search.retriever.Retrieval;
import tidemark.search.retriever.SubSearches;
import tidemark.search.shard.GlobalTermStats;
import tidemark.search.shard.ShardResult;
import tidemark.search.shard.ShardSearch;
import tidemark.search.shard.ShardTarget;
import tidemark.search.sort.RankedDoc;
import tidemark.search.suggest.ShardSuggestions;
import tidemark.search.suggest.SuggestRequest;

/**
 * Runs the phases of one search on its shards, and merges their results into the response. The optional DFS phase
 * collects term statistics, the query phase finds the documents of the page, and the fetch phase loads them. One thread
 * uses it, and borrows others for its calls to the shards.
 */
final class SearchExecution {
    private static final long BYTES_PER_RETRIEVED_DOC = 256;

    private final ShardSearch shards;
    private final SearchThreads threads;
    private final SearchDeadline deadline;
    private final MemoryBudget.Account memory;
    private final Stopwatch took;

    /**
     * The merged result of the query phase.
     *
     * @param plan the plan, updated with the term expansions that all shards must use
     */
    record QueryPhaseResult(SearchPlan plan, MergedPage page, List<ShardResult> results, List<ShardFailure> failures) {}

    /** The result or the failure of one call to one shard. */
    private record ShardCall<T>(
            ShardTarget target,
            @Nullable T result,
            @Nullable ShardFailure failure) {}

    /** Prepares a search whose results are charged to {@code memory}. {@code took} has run since the request arrived. */
    SearchExecution(
            ShardSearch shards,
            SearchThreads threads,
            SearchDeadline deadline,
            MemoryBudget.Account memory,
            Stopwatch took) {
        this.shards = shards;
        this.threads = threads;
        this.deadline = deadline;
        this.memory = memory;
        this.took = took;
    }

    /** Answers an ordinary search, which pages with {@code from} or {@code search_after}. */
    <T> T window(
            SearchPlan plan,
            SearchCommand command,
            @Nullable SearchContextId pointInTime,
            Function<SearchResponse, T> reply) {
        SearchResponse response;
        try {
            response = window(plan.withScope(BucketScope.FREQUENT_TERMS), command, pointInTime);
        } catch (InexactBucketsException e) {
            response = window(plan, command, pointInTime);
        }
        return reply.apply(response);
    }

    private SearchResponse window(SearchPlan plan, SearchCommand command, @Nullable SearchContextId pointInTime) {
        QueryPhaseResult queryResult = Retrieval.isAskedBy(plan.search().body())
                ? retrievePhase(plan, PagingMode.WINDOW)
                : queryPhase(plan, PagingMode.WINDOW, true);
        return response(queryResult, fetchPhase(queryResult), sections(queryResult, command), pointInTime);
    }

    /** Answers the search that starts a scroll. */
    <T> T firstPage(
            SearchPlan plan,
            SearchCommand command,
            SearchContexts.OpenContext context,
            Function<SearchResponse, T> reply) {
        QueryPhaseResult queryResult = queryWholePage(plan);
        context.moveTo(new ScrollState(
                queryResult.plan().afterPage(queryResult.page().docs()),
                queryResult.page().total(),
                queryResult.page().maxScore()));
        return reply.apply(
                response(queryResult, fetchPhase(queryResult), sections(queryResult, command), context.id()));
    }

    /** Answers with the next page of a scroll, which moves on only after the reply has been rendered. */
    <T> T nextPage(SearchContexts.OpenContext context, Function<SearchResponse, T> reply) {
        synchronized (context) {
            ScrollState scroll = context.scroll();
            QueryPhaseResult queryResult = queryWholePage(scroll.next());
            SearchHits hits = new SearchHits(
                    scroll.total(), scroll.maxScore(), fetchPhase(queryResult).hits());
            T made = reply.apply(response(queryResult, hits, Json.object(), context.id()));
            context.moveTo(new ScrollState(
                    queryResult.plan().afterPage(queryResult.page().docs()), scroll.total(), scroll.maxScore()));
            return made;
        }
    }

    /** Runs the DFS phase: collects term statistics from all shards, so that they score as a single shard would. */
    SearchPlan dfsPhase(SearchPlan plan) {
        List<ShardCall<GlobalTermStats>> calls = threads.map(
                plan.targets(),
                plan.hasRemoteShards(),
                target -> callShard(target, () -> shards.survey(plan.requestFor(target, false, deadline))));
        return plan.withTermStats(GlobalTermStats.among(results("dfs", calls, plan.tolerance())));
    }

    /**
     * Runs the query phase, which finds the documents of the page. With {@code fetchIfSole}, a search of one shard also
     * fetches them in the same call.
     */
    QueryPhaseResult queryPhase(SearchPlan plan, PagingMode paging, boolean fetchIfSole) {
        plan.search().timeout().ifPresent(timeout -> deadline.allowFor(Optional.of(timeout)));
        boolean isSole = fetchIfSole && plan.targets().size() == 1;
        List<ShardCall<ShardResult>> first =
                threads.map(plan.targets(), plan.hasRemoteShards(), target -> queryShard(plan, target, paging, isSole));
        TermExpansions expansions = TermExpansions.merge(ImmutableList.<TermExpansions>builder()
                .add(plan.termStats().expansions())
                .addAll(Lists.transform(results("query", first, plan.tolerance()), ShardResult::expansions))
                .build());
        SearchPlan updated = plan.withTermStats(plan.termStats().with(expansions));
        // A shard is queried again if it expanded a pattern to terms that a single shard of all the data would not have
        // kept.
        Predicate<ShardCall<ShardResult>> isValid =
                call -> call.result() == null || expansions.covers(call.result().expansions());
        List<ShardCall<ShardResult>> last = Iterables.all(first, isValid::test)
                ? first
                : threads.map(
                        first,
                        plan.hasRemoteShards(),
                        call -> isValid.test(call) ? call : queryShard(updated, call.target(), paging, isSole));
        List<ShardResult> results = results("query", last, plan.tolerance());
        return new QueryPhaseResult(updated, MergedPage.of(plan.search(), results), results, failures(last));
    }

    /** Runs the retrievers of a search, and then the query phase of the ordinary search that it has become. */
    private QueryPhaseResult retrievePhase(SearchPlan plan, PagingMode paging) {
        if (paging == PagingMode.SCROLL && Retrieval.fuses(plan.search().body())) {
            throw ErrorType.invalid("[rrf] and [linear] cannot be used in a scroll context");
        }
        Retrieval retrieval = Retrieval.run(plan.search().body(), new SubSearches() {
            @Override
            public boolean hasOneShard() {
                return plan.targets().size() == 1;
            }

            @Override
            public List<RankedDoc> top(ObjectNode body) {
                List<RankedDoc> docs = queryPhase(plan.subSearch(body), PagingMode.WINDOW, false)
                        .page()
                        .docs();
                charge(docs.size() * BYTES_PER_RETRIEVED_DOC);
                return docs;
            }
        });
        SearchRequest plain = SearchRequest.parse(retrieval.body());
        paging.check(plain);
        QueryPhaseResult result =
                queryPhase(plan.withSearch(plain), paging, retrieval.ranking().isEmpty());
        return retrieval
                .ranking()
                .map(ranking -> new QueryPhaseResult(
                        result.plan(), result.page().reranked(ranking, plain), result.results(), result.failures()))
                .orElse(result);
    }

    /** Runs the fetch phase, unless the search's only shard has fetched the page in its query phase. */
    private SearchHits fetchPhase(QueryPhaseResult queryResult) {
        SearchPlan plan = queryResult.plan();
        List<SearchHit> hits = plan.targets().size() == 1
                        && !queryResult.results().getFirst().hits().isEmpty()
                ? queryResult.results().getFirst().hits()
                : loadFromShards(
                        queryResult,
                        (target, docs) -> charged(shards.fetch(plan.requestFor(target, false, deadline), docs)));
        Optional<FieldCollapse> collapse = plan.search().collapse();
        if (collapse.isPresent()) {
            hits = hits.stream()
                    .map(hit -> addInnerHits(hit, collapse.get(), plan))
                    .toList();
        }
        return new SearchHits(queryResult.page().total(), queryResult.page().maxScore(), hits);
    }

    private List<SearchHit> fetchTopHits(SearchPlan plan, TopHitsFetchRequest hits) {
        ShardTarget target = plan.targets().get(hits.shard());
        ShardCall<List<SearchHit>> fetched =
                callShard(target, () -> shards.fetchTopHits(plan.requestFor(target, false, deadline), hits));
        return results("fetch", List.of(fetched), SearchCommand.Tolerance.NEVER).getFirst();
    }

    /** Asks each shard for its documents of the page, and puts the answers in the page's order. */
    <T> List<T> loadFromShards(QueryPhaseResult queryResult, BiFunction<ShardTarget, List<RankedDoc>, List<T>> load) {
        List<RankedDoc> page = queryResult.page().docs();
        if (page.isEmpty()) {
            return List.of();
        }
        Map<Integer, List<RankedDoc>> byShard = page.stream().collect(Collectors.groupingBy(RankedDoc::shard));
        Map<Integer, Iterator<T>> loaded = new ConcurrentHashMap<>();
        List<ShardCall<List<T>>> calls =
                threads.map(List.copyOf(byShard.entrySet()), queryResult.plan().hasRemoteShards(), share -> {
                    ShardTarget target = queryResult.plan().targets().get(share.getKey());
                    return callShard(target, () -> {
                        List<T> items = load.apply(target, share.getValue());
                        loaded.put(share.getKey(), items.iterator());
                        return items;
                    });
                });
        results("fetch", calls, SearchCommand.Tolerance.NEVER);
        return page.stream()
                .map(doc -> Objects.requireNonNull(loaded.get(doc.shard())).next())
                .toList();
    }

    /**
     * Runs the query phase of a scroll page, and fails if a shard timed out. Moving past a partial page would skip
     * hits, and clients take an empty page for the end of the scroll.
     */
    private QueryPhaseResult queryWholePage(SearchPlan plan) {
        QueryPhaseResult queryResult = Retrieval.isAskedBy(plan.search().body())
                ? retrievePhase(plan, PagingMode.SCROLL)
                : queryPhase(plan, PagingMode.SCROLL, true);
        if (queryResult.results().stream().anyMatch(ShardResult::timedOut)) {
            throw ErrorType.SEARCH_TIMEOUT.exception(
                    "this page of the scroll was not complete within its [timeout]; the scroll has not moved, so send the request again");
        }
        return queryResult;
    }

    private ObjectNode sections(QueryPhaseResult queryResult, SearchCommand command) {
        ObjectNode sections = Json.object();
        List<PartialResult> partials = present(queryResult.results(), ShardResult::aggregations);
        if (!partials.isEmpty()) {
            Aggregations aggregations = queryResult.plan().search().aggregations();
            ReduceContext reduction = new ReduceContext(command.typedKeys(), memory, deadline::check);
            sections.set("aggregations", aggregations.reduce(partials, reduction));
            reduction.fetchHits(hits -> fetchTopHits(queryResult.plan(), hits), command.totalAsNumber());
        }
        SuggestRequest suggesters = queryResult.plan().search().suggesters();
        if (!suggesters.isEmpty()) {
            List<ShardSuggestions> found =
                    queryResult.results().stream().map(ShardResult::suggestions).toList();
            // The suggestions are written as text, since a JSON tree would not keep the exact digits of numbers in
            // their sources.
            byte[] merged = Json.write(json -> suggesters.write(json, found, command.typedKeys()));
            sections.putRawValue("suggest", new RawValue(new String(merged, StandardCharsets.UTF_8)));
        }
        if (queryResult.plan().search().profile()) {
            ArrayNode profiles = sections.putObject("profile").putArray("shards");
            queryResult.results().forEach(result -> profiles.add(result.profile()));
        }
        return sections;
    }

    private SearchResponse response(
            QueryPhaseResult queryResult, SearchHits hits, ObjectNode sections, @Nullable SearchContextId context) {
        List<ShardResult> results = queryResult.results();
        return new SearchResponse(
                took.elapsed(),
                Iterables.any(results, ShardResult::timedOut),
                queryResult.plan().search().terminateAfter() == 0
                        ? null
                        : results.stream().anyMatch(ShardResult::terminatedEarly),
                queryResult.plan().targets().size(),
                queryResult.failures(),
                hits,
                sections,
                context);
    }

    private SearchHit addInnerHits(SearchHit hit, FieldCollapse collapse, SearchPlan plan) {
        SearchHit expanded = hit;
        for (Map.Entry<String, ObjectNode> inner : collapse.innerHits().entrySet()) {
            SearchPlan group = plan.withSearch(collapse.groupSearch(inner.getValue(), plan.search(), hit));
            expanded = expanded.withInnerHits(inner.getKey(), fetchPhase(queryPhase(group, PagingMode.WINDOW, true)));
        }
        return expanded;
    }

    private ShardCall<ShardResult> queryShard(SearchPlan plan, ShardTarget target, PagingMode paging, boolean isSole) {
        return callShard(target, () -> {
            paging.checkLimits(plan.search(), target.index().settings());
            ShardResult result = shards.query(plan.requestFor(target, isSole, deadline));
            if (result.timedOut() && plan.tolerance() == SearchCommand.Tolerance.NEVER) {
                throw ErrorType.SEARCH_TIMEOUT.exception("Time exceeded");
            }
            charge(result.heapBytes());
            return result;
        });
    }

    private List<SearchHit> charged(List<SearchHit> hits) {
        charge(hits.stream().mapToLong(SearchHit::heapBytes).sum());
        return hits;
    }

    /** Charges the account under its lock, because the threads that call a search's shards share it. */
    void charge(long bytes) {
        synchronized (memory) {
            memory.charge(bytes);
        }
    }

    /**
     * Calls one shard, and catches its failure. A passed deadline is thrown instead: it fails the whole search, even
     * one that allows partial results.
     */
    private <T> ShardCall<T> callShard(ShardTarget target, Supplier<T> request) {
        deadline.check();
        try {
            return new ShardCall<>(target, request.get(), null);
        } catch (TidemarkException refusal) {
            if (!refusal.failure().is(ErrorType.UNAVAILABLE_SHARDS)) {
                deadline.check();
            }
            return new ShardCall<>(target, null, ShardFailure.of(target, refusal.failure()));
        }
    }

    /** Returns the shards' results, or throws if all shards failed or the client does not accept partial results. */
    @CanIgnoreReturnValue
    private static <T> List<T> results(String phase, List<ShardCall<T>> calls, SearchCommand.Tolerance tolerance) {
        List<ShardFailure> failures = failures(calls);
        boolean all = failures.size() == calls.size();
        if (!failures.isEmpty() && (all || tolerance != SearchCommand.Tolerance.ON_TIMEOUT_OR_FAILURE)) {
            throw failures.getFirst().failSearch(phase, all);
        }
        return present(calls, ShardCall::result);
    }

    private static <T> List<ShardFailure> failures(List<ShardCall<T>> calls) {
        return present(calls, ShardCall::failure);
    }

    /** Returns the parts that are not null. Every search does this several times, and a stream would cost far more. */
    private static <T, P> List<P> present(List<T> items, Function<T, @Nullable P> part) {
        List<P> parts = new ArrayList<>(items.size());
        for (T item : items) {
            P found = part.apply(item);
            if (found != null) {
                parts.add(found);
            }
        }
        return parts;
    }
}
