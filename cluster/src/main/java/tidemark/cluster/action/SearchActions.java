package tidemark.cluster.action;

import static tidemark.cluster.transport.Action.Kind.READ;
import static tidemark.cluster.transport.Action.Kind.SEARCH;

import com.google.common.reflect.TypeToken;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tidemark.cluster.transport.Action;
import tidemark.cluster.transport.Action.Empty;
import tidemark.cluster.transport.RequestHandlers;
import tidemark.core.shard.RecentChanges;
import tidemark.core.write.StoredDocument;
import tidemark.search.aggregation.tree.TopHitsFetchRequest;
import tidemark.search.fetch.SearchHit;
import tidemark.search.field.StoredHit;
import tidemark.search.shard.GlobalTermStats;
import tidemark.search.shard.ReaderChoice;
import tidemark.search.shard.ReaderLeases;
import tidemark.search.shard.ShardRequest;
import tidemark.search.shard.ShardResult;
import tidemark.search.shard.ShardSearch;
import tidemark.search.shard.ShardTarget;
import tidemark.search.sort.RankedDoc;

/** The phases of a search on one copy of a shard. {@link ShardSearch} documents them. */
public final class SearchActions {
    public record Snapshots(List<Long> ids) {}

    public record Overlay(ShardTarget target, List<RecentChanges.Change> changes) {}

    public record Fetch(ShardRequest request, List<RankedDoc> docs) {}

    public record FetchTopHits(ShardRequest request, TopHitsFetchRequest hits) {}

    public record FetchDocuments(ShardTarget target, List<RankedDoc> docs) {}

    public record Match(ShardRequest request, Map<String, StoredDocument> byId) {}

    public record Explain(ShardRequest request, String id) {}

    public record Describe(ShardRequest request, boolean rewritten) {}

    public static final Action<ShardTarget, ReaderChoice.Pinned> PIN =
            Action.of(40, "search/pin", SEARCH, ShardTarget.class, ReaderChoice.Pinned.class);
    public static final Action<Snapshots, Empty> RELEASE =
            Action.of(41, "search/release", READ, Snapshots.class, Empty.class);
    public static final Action<Snapshots, Empty> RENEW =
            Action.of(42, "search/renew", READ, Snapshots.class, Empty.class);
    public static final Action<ShardRequest, GlobalTermStats> TERM_STATS =
            Action.of(43, "search/term_stats", SEARCH, ShardRequest.class, GlobalTermStats.class);
    public static final Action<ShardRequest, ShardResult> QUERY =
            Action.of(44, "search/query", SEARCH, ShardRequest.class, ShardResult.class);
    public static final Action<Fetch, List<SearchHit>> FETCH =
            Action.of(45, "search/fetch", SEARCH, Fetch.class, new TypeToken<>() {});
    public static final Action<FetchTopHits, List<SearchHit>> FETCH_TOP_HITS =
            Action.of(46, "search/fetch_top_hits", SEARCH, FetchTopHits.class, new TypeToken<>() {});
    public static final Action<FetchDocuments, List<StoredHit>> DOCUMENTS =
            Action.of(47, "search/documents", SEARCH, FetchDocuments.class, new TypeToken<>() {});
    public static final Action<Match, Set<String>> MATCHING =
            Action.of(48, "search/matching", SEARCH, Match.class, new TypeToken<>() {});
    public static final Action<Explain, Optional<ShardSearch.Explained>> EXPLAIN =
            Action.of(49, "search/explain", SEARCH, Explain.class, new TypeToken<>() {});
    public static final Action<Describe, String> DESCRIBE =
            Action.of(50, "search/describe", SEARCH, Describe.class, String.class);
    public static final Action<Overlay, ReaderChoice.Pinned> OVERLAY =
            Action.of(51, "search/overlay", SEARCH, Overlay.class, ReaderChoice.Pinned.class);

    private SearchActions() {}

    public static void serve(RequestHandlers handlers, ShardSearch shards, ReaderLeases leases) {
        handlers.register(PIN, shards::pin);
        handlers.register(OVERLAY, overlay -> shards.overlay(overlay.target(), overlay.changes()));
        handlers.registerVoid(RELEASE, snapshots -> shards.release(snapshots.ids()));
        handlers.registerVoid(RENEW, snapshots -> leases.renew(snapshots.ids()));
        handlers.register(TERM_STATS, shards::survey);
        handlers.register(QUERY, shards::query);
        handlers.register(FETCH, fetch -> shards.fetch(fetch.request(), fetch.docs()));
        handlers.register(FETCH_TOP_HITS, fetch -> shards.fetchTopHits(fetch.request(), fetch.hits()));
        handlers.register(DOCUMENTS, fetch -> shards.documents(fetch.target(), fetch.docs()));
        handlers.register(MATCHING, match -> shards.matching(match.request(), match.byId()));
        handlers.register(EXPLAIN, explain -> shards.explain(explain.request(), explain.id()));
        handlers.register(DESCRIBE, describe -> shards.describe(describe.request(), describe.rewritten()));
    }
}
