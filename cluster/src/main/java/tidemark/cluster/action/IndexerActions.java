package tidemark.cluster.action;

import static tidemark.cluster.transport.Action.Kind.OTHER;
import static tidemark.cluster.transport.Action.Kind.SEARCH;

import com.google.common.reflect.TypeToken;
import java.util.Optional;
import java.util.UUID;
import tidemark.cluster.transport.Action;
import tidemark.cluster.transport.Action.Empty;
import tidemark.cluster.transport.RequestHandlers;
import tidemark.core.shard.IndexerNode;
import tidemark.core.shard.RemapProgress;
import tidemark.core.shard.ShardId;
import tidemark.core.shard.ShardStatistics;
import tidemark.core.write.StoredDocument;
import tidemark.search.lookup.ShardLookup;

/** The actions on one searchable copy of a shard, other than searches. {@link IndexerNode} documents them. */
public final class IndexerActions {
    public record ShardPosition(ShardId shard, long position) {}

    public record ForceMerge(ShardId shard, int maxSegments) {}

    public record RemapQuery(int partition, UUID index, long generation, long position) {}

    /** Looks a document up as searches see it, once they see the position. */
    public record Lookup(ShardId shard, long position, String id) {}

    public static final Action<ShardPosition, Empty> REFRESH =
            Action.of(30, "indexer/refresh", OTHER, ShardPosition.class, Empty.class);
    public static final Action<ShardPosition, Empty> FLUSH =
            Action.of(31, "indexer/flush", OTHER, ShardPosition.class, Empty.class);
    public static final Action<ForceMerge, Empty> FORCE_MERGE =
            Action.of(32, "indexer/force_merge", OTHER, ForceMerge.class, Empty.class);
    public static final Action<ShardId, Empty> EXPUNGE_DELETES =
            Action.of(33, "indexer/expunge_deletes", OTHER, ShardId.class, Empty.class);
    public static final Action<ShardId, Empty> MAYBE_MERGE =
            Action.of(34, "indexer/maybe_merge", OTHER, ShardId.class, Empty.class);
    public static final Action<ShardId, ShardStatistics> STATISTICS =
            Action.of(35, "indexer/statistics", OTHER, ShardId.class, ShardStatistics.class);
    public static final Action<RemapQuery, RemapProgress> REMAP_PROGRESS =
            Action.of(36, "indexer/remap_progress", OTHER, RemapQuery.class, RemapProgress.class);
    public static final Action<Lookup, Optional<StoredDocument>> LOOKUP =
            Action.of(37, "indexer/lookup", SEARCH, Lookup.class, new TypeToken<>() {});
    public static final Action<ShardPosition, Boolean> CATCH_UP =
            Action.of(38, "indexer/catch_up", OTHER, ShardPosition.class, Boolean.class);

    public static final Action<ShardId, Empty> CLEAR_REQUEST_CACHE =
            Action.of(39, "indexer/clear_request_cache", OTHER, ShardId.class, Empty.class);

    private IndexerActions() {}

    public static void serve(RequestHandlers handlers, IndexerNode indexer, ShardLookup documents) {
        handlers.registerVoid(REFRESH, at -> indexer.refresh(at.shard(), at.position()));
        handlers.register(CATCH_UP, at -> indexer.catchUp(at.shard(), at.position()));
        handlers.registerVoid(FLUSH, at -> indexer.flush(at.shard(), at.position()));
        handlers.registerVoid(FORCE_MERGE, merge -> indexer.forceMerge(merge.shard(), merge.maxSegments()));
        handlers.registerVoid(EXPUNGE_DELETES, indexer::expungeDeletes);
        handlers.registerVoid(MAYBE_MERGE, indexer::maybeMerge);
        handlers.register(STATISTICS, indexer::statistics);
        handlers.register(
                REMAP_PROGRESS,
                remap -> indexer.remapProgress(remap.partition(), remap.index(), remap.generation(), remap.position()));
        handlers.register(LOOKUP, lookup -> {
            indexer.refresh(lookup.shard(), lookup.position());
            return documents.get(lookup.shard(), lookup.id());
        });
    }
}
