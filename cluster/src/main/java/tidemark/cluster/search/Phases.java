package tidemark.cluster.search;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.memory.MemoryBudget;
import tidemark.search.aggregation.tree.TopHitsFetchRequest;
import tidemark.search.context.SearchDeadline;
import tidemark.search.fetch.SearchHit;
import tidemark.search.fetch.SearchHits;
import tidemark.search.merge.MergedPage;
import tidemark.search.query.TermExpansions;
import tidemark.search.request.FieldCollapse;
import tidemark.search.request.PagingMode;
import tidemark.search.shard.GlobalTermStats;
import tidemark.search.shard.ShardResult;
import tidemark.search.shard.ShardSearch;
import tidemark.search.shard.ShardTarget;
import tidemark.search.sort.RankedDoc;

/** Runs the phases of one request on its shards. */
final class Phases {
    private final ShardSearch shards;
    private final SearchThreads threads;
    private final SearchDeadline deadline;

    Phases(ShardSearch shards, SearchThreads threads, SearchDeadline deadline) {
        this.deadline = deadline;
        this.shards = shards;
        this.threads = threads;
    }

    /**
     * The merged result of the query phase.
     *
     * @param plan the plan, updated with the term expansions that all shards must use
     */
    record Ranking(SearchPlan plan, MergedPage page, List<ShardResult> results, List<ShardFailure> failures) {}

    /** The result or the failure of one call to one shard. */
    private record Attempt<T>(
            ShardTarget target,
            @Nullable T result,
            @Nullable ShardFailure failure) {}

    /** Runs the DFS phase: collects term statistics from all shards, so that they score as a single shard would. */
    SearchPlan survey(SearchPlan plan) {
        List<Attempt<GlobalTermStats>> surveys = threads.map(
                plan.targets(),
                plan.isSpread(),
                target -> attempt(target, () -> shards.survey(plan.requestFor(target, false, deadline))));
        return plan.agreeing(GlobalTermStats.among(results("dfs", surveys, plan.tolerance())));
    }

    /**
     * Runs the query phase, which finds the documents of the page. With {@code fetchIfSole}, a search of one shard also
     * fetches them in the same call.
     */
    Ranking rank(SearchPlan plan, PagingMode paging, boolean fetchIfSole, MemoryBudget.Account memory) {
        plan.search().timeout().ifPresent(timeout -> deadline.allowFor(Optional.of(timeout)));
        boolean isSole = fetchIfSole && plan.targets().size() == 1;
        List<Attempt<ShardResult>> first =
                threads.map(plan.targets(), plan.isSpread(), target -> query(plan, target, paging, isSole, memory));
        TermExpansions settled = TermExpansions.merge(Stream.concat(
                        Stream.of(plan.agreed().expansions()),
                        results("query", first, plan.tolerance()).stream().map(ShardResult::expansions))
                .toList());
        SearchPlan agreed = plan.agreeing(plan.agreed().with(settled));
        // A shard is queried again if it expanded a pattern to terms that a single shard of all the data would not have
        // kept.
        Predicate<Attempt<ShardResult>> stands = attempt ->
                attempt.result() == null || settled.covers(attempt.result().expansions());
        List<Attempt<ShardResult>> last = first.stream().allMatch(stands)
                ? first
                : threads.map(
                        first,
                        plan.isSpread(),
                        attempt -> stands.test(attempt)
                                ? attempt
                                : query(agreed, attempt.target(), paging, isSole, memory));
        List<ShardResult> results = results("query", last, plan.tolerance());
        return new Ranking(agreed, MergedPage.of(plan.search(), results), results, failures(last));
    }

    /** Runs the fetch phase for a page that was queried with {@code fetchIfSole}. */
    SearchHits fetch(Ranking ranking, MemoryBudget.Account memory) {
        SearchPlan plan = ranking.plan();
        List<SearchHit> hits = plan.targets().size() == 1
                ? ranking.results().getFirst().hits()
                : gather(
                        ranking,
                        (target, docs) ->
                                charged(shards.fetch(plan.requestFor(target, false, deadline), docs), memory));
        Optional<FieldCollapse> collapse = plan.search().collapse();
        if (collapse.isPresent()) {
            hits = hits.stream()
                    .map(hit -> expand(hit, collapse.get(), plan, memory))
                    .toList();
        }
        return new SearchHits(ranking.page().total(), ranking.page().maxScore(), hits);
    }

    List<SearchHit> fetchTopHits(SearchPlan plan, TopHitsFetchRequest hits) {
        ShardTarget target = plan.targets().get(hits.shard());
        Attempt<List<SearchHit>> fetched =
                attempt(target, () -> shards.fetchTopHits(plan.requestFor(target, false, deadline), hits));
        return results("fetch", List.of(fetched), SearchCommand.Tolerance.NEVER).getFirst();
    }

    /** Asks each shard for its documents of the page, and puts the answers in the page's order. */
    <T> List<T> gather(Ranking ranking, BiFunction<ShardTarget, List<RankedDoc>, List<T>> load) {
        List<RankedDoc> page = ranking.page().docs();
        Map<Integer, List<RankedDoc>> byShard = page.stream().collect(Collectors.groupingBy(RankedDoc::shard));
        Map<Integer, Iterator<T>> loaded = new ConcurrentHashMap<>();
        List<Attempt<List<T>>> attempts =
                threads.map(List.copyOf(byShard.entrySet()), ranking.plan().isSpread(), share -> {
                    ShardTarget target = ranking.plan().targets().get(share.getKey());
                    return attempt(target, () -> {
                        List<T> items = load.apply(target, share.getValue());
                        loaded.put(share.getKey(), items.iterator());
                        return items;
                    });
                });
        results("fetch", attempts, SearchCommand.Tolerance.NEVER);
        return page.stream()
                .map(doc -> Objects.requireNonNull(loaded.get(doc.shard())).next())
                .toList();
    }

    private SearchHit expand(SearchHit hit, FieldCollapse collapse, SearchPlan plan, MemoryBudget.Account memory) {
        SearchHit expanded = hit;
        for (Map.Entry<String, ObjectNode> inner : collapse.innerHits().entrySet()) {
            SearchPlan group = plan.searching(collapse.groupSearch(inner.getValue(), plan.search(), hit));
            expanded = expanded.withInnerHits(inner.getKey(), fetch(rank(group, PagingMode.WINDOW, true, memory), memory));
        }
        return expanded;
    }

    private Attempt<ShardResult> query(
            SearchPlan plan, ShardTarget target, PagingMode paging, boolean isSole, MemoryBudget.Account memory) {
        return attempt(target, () -> {
            paging.checkLimits(plan.search(), target.index().settings());
            ShardResult result = shards.query(plan.requestFor(target, isSole, deadline));
            if (result.timedOut() && plan.tolerance() == SearchCommand.Tolerance.NEVER) {
                throw ErrorType.SEARCH_TIMEOUT.exception("Time exceeded");
            }
            charge(memory, result.heapBytes());
            return result;
        });
    }

    private static List<SearchHit> charged(List<SearchHit> hits, MemoryBudget.Account memory) {
        charge(memory, hits.stream().mapToLong(SearchHit::heapBytes).sum());
        return hits;
    }

    /** Charges the account under its lock, because the threads that call a search's shards share it. */
    static void charge(MemoryBudget.Account memory, long bytes) {
        synchronized (memory) {
            memory.charge(bytes);
        }
    }

    /**
     * Calls one shard, and catches its failure. A passed deadline is thrown instead: it fails the whole search, even
     * one that allows partial results.
     */
    private <T> Attempt<T> attempt(ShardTarget target, Supplier<T> call) {
        deadline.check();
        try {
            return new Attempt<>(target, call.get(), null);
        } catch (TidemarkException refusal) {
            if (!refusal.failure().is(ErrorType.UNAVAILABLE_SHARDS)) {
                deadline.check();
            }
            return new Attempt<>(target, null, ShardFailure.of(target, refusal.failure()));
        }
    }

    /** Returns the shards' results, or throws if all shards failed or the client does not accept partial results. */
    @CanIgnoreReturnValue
    private static <T> List<T> results(String phase, List<Attempt<T>> attempts, SearchCommand.Tolerance tolerance) {
        List<ShardFailure> failures = failures(attempts);
        boolean all = failures.size() == attempts.size();
        if (!failures.isEmpty() && (all || tolerance != SearchCommand.Tolerance.ON_TIMEOUT_OR_FAILURE)) {
            throw failures.getFirst().failSearch(phase, all);
        }
        return attempts.stream().map(Attempt::result).filter(Objects::nonNull).toList();
    }

    private static <T> List<ShardFailure> failures(List<Attempt<T>> attempts) {
        return attempts.stream().map(Attempt::failure).filter(Objects::nonNull).toList();
    }
}
