package tidemark.cluster.search;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tidemark.search.aggregation.tree.BucketScope;
import tidemark.search.context.SearchDeadline;
import tidemark.search.request.SearchRequest;
import tidemark.search.shard.GlobalTermStats;
import tidemark.search.shard.ReaderChoice;
import tidemark.search.shard.ShardRequest;
import tidemark.search.shard.ShardTarget;
import tidemark.search.sort.RankedDoc;

/**
 * A parsed search with its target shards and its paging position.
 *
 * @param after the last document that earlier pages returned from each shard, keyed by the shard's position
 * @param scope the buckets that each shard returns if there are several
 */
record SearchPlan(
        SearchRequest search,
        List<ShardTarget> targets,
        Instant now,
        SearchCommand.Tolerance tolerance,
        GlobalTermStats termStats,
        Map<Integer, RankedDoc> after,
        BucketScope scope) {

    SearchPlan(SearchRequest search, List<ShardTarget> targets, Instant now, SearchCommand.Tolerance tolerance) {
        this(search, targets, now, tolerance, GlobalTermStats.ofMappings(targets), Map.of(), BucketScope.EXHAUSTIVE);
    }

    ShardRequest requestFor(ShardTarget target, boolean isSole, SearchDeadline deadline) {
        return new ShardRequest(
                search,
                target,
                now,
                termStats,
                isSole ? BucketScope.SOLE_SHARD : scope,
                after.get(target.position()),
                deadline);
    }

    /** Returns whether any of the shards is searched on another node. */
    boolean hasRemoteShards() {
        return Iterables.any(
                targets, target -> target.reading() instanceof ReaderChoice.Pinned pinned && pinned.elsewhere());
    }

    SearchPlan withTermStats(GlobalTermStats termStats) {
        return new SearchPlan(search, targets, now, tolerance, termStats, after, scope);
    }

    SearchPlan withScope(BucketScope other) {
        return new SearchPlan(search, targets, now, tolerance, termStats, after, other);
    }

    SearchPlan withSearch(SearchRequest other) {
        return new SearchPlan(other, targets, now, tolerance, termStats, after, scope);
    }

    /** Returns the plan of a search that a retriever makes. The boosts of indices apply only to the search itself. */
    SearchPlan subSearch(ObjectNode body) {
        for (String shared : List.of("timeout", "runtime_mappings")) {
            Optional.ofNullable(search.body().get(shared)).ifPresent(value -> body.set(shared, value));
        }
        List<ShardTarget> unboosted =
                targets.stream().map(target -> target.boostedBy(1)).toList();
        return new SearchPlan(SearchRequest.parse(body), unboosted, now, tolerance, termStats, after, scope);
    }

    /** Returns the plan for the page after this one. */
    SearchPlan afterPage(List<RankedDoc> page) {
        Map<Integer, RankedDoc> last = new HashMap<>(after);
        page.forEach(doc -> last.put(doc.shard(), doc));
        SearchRequest later = search.countUpTo() == SearchRequest.NO_COUNT ? search : search.forLaterPages();
        return new SearchPlan(later, targets, now, tolerance, termStats, last, scope);
    }
}
