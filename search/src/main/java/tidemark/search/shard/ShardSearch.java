package tidemark.search.shard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tidemark.core.shard.RecentChanges;
import tidemark.core.write.StoredDocument;
import tidemark.search.aggregation.tree.TopHitsFetchRequest;
import tidemark.search.fetch.SearchHit;
import tidemark.search.field.StoredHit;
import tidemark.search.sort.RankedDoc;

/**
 * The search operations on a shard. Each call reads the view of the shard that its target names. Arguments and results
 * are plain data, so a call can be forwarded to the node that holds the shard. Thread-safe.
 */
public interface ShardSearch {

    /** Pins the shard's current view. The caller must {@link #release} it. */
    ReaderChoice.Pinned pin(ShardTarget target);

    /** Pins a new snapshot, which is the target's own with later changes laid over it. The caller must release both. */
    ReaderChoice.Pinned overlay(ShardTarget target, List<RecentChanges.Change> changes);

    /** Releases pinned snapshots. It never waits for another node, so it may be called under a lock. */
    void release(List<Long> snapshots);

    /** Returns this shard's term statistics, which is the first phase of {@code dfs_query_then_fetch}. */
    GlobalTermStats survey(ShardRequest request);

    /**
     * Runs the query phase: it finds the top documents, counts and aggregates. A search's only shard also fetches the
     * page.
     */
    ShardResult query(ShardRequest request);

    /** Fetches the documents that {@link #query} found in the same snapshot, and returns them in the same order. */
    List<SearchHit> fetch(ShardRequest request, List<RankedDoc> docs);

    /** Works like {@link #fetch}, for the documents that a {@code top_hits} aggregation chose. */
    List<SearchHit> fetchTopHits(ShardRequest request, TopHitsFetchRequest hits);

    /** Works like {@link #fetch}, but returns whole documents, whatever the request or the mapping hides. */
    List<StoredHit> documents(ShardTarget target, List<RankedDoc> docs);

    /** Returns the ids of the given documents that the search would match. It does not read the shard. */
    Set<String> matching(ShardRequest request, Map<String, StoredDocument> byId);

    /** Explains why a document matches or does not, or returns empty if there is no such document. */
    Optional<Explained> explain(ShardRequest request, String id);

    /** Returns the query in Lucene's notation, before or after rewriting. */
    String describe(ShardRequest request, boolean rewritten);

    record Explained(boolean matched, ObjectNode explanation, SearchHit hit) {}
}
