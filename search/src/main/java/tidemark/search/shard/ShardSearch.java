package tidemark.search.shard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tidemark.core.write.StoredDocument;
import tidemark.search.aggregation.tree.TopHitsFetchRequest;
import tidemark.search.fetch.SearchHit;
import tidemark.search.field.StoredHit;
import tidemark.search.sort.RankedDoc;

/**
 * The search side of the shards. Any thread may call. Arguments and results are plain data, so that a call can be
 * carried to the node that holds the shard. A call reads the state of the shard that its target names.
 */
public interface ShardSearch {

    /** Keeps the shard as it is now until {@link #release}, which the caller owes. */
    ReaderChoice.Pinned pin(ShardTarget target);

    /** Never waits for another node, so it may be called under a lock. */
    void release(List<Long> snapshots);

    /** The first phase of {@code dfs_query_then_fetch}: this shard's share of what scores depend on. */
    GlobalTermStats survey(ShardRequest request);

    /** Finds the best documents, counts and aggregates. The only shard of a search fetches its page at once. */
    ShardResult query(ShardRequest request);

    /** The hits for documents that {@link #query} found in the same snapshot, in the same order. */
    List<SearchHit> fetch(ShardRequest request, List<RankedDoc> docs);

    /** As {@link #fetch}, for documents that a {@code top_hits} aggregation chose. */
    List<SearchHit> fetchTopHits(ShardRequest request, TopHitsFetchRequest hits);

    /** As {@link #fetch}, but whole documents, whatever the request or the mapping hides. */
    List<StoredHit> documents(ShardTarget target, List<RankedDoc> docs);

    /** The ids of those that the search would find if the shard held these documents. It reads nothing of the shard. */
    Set<String> matching(ShardRequest request, Map<String, StoredDocument> byId);

    /** Why a document matches or does not; empty if there is no such document. */
    Optional<Explained> explain(ShardRequest request, String id);

    /** The query in Lucene's notation, as it was made or as it would be run. */
    String describe(ShardRequest request, boolean rewritten);

    record Explained(boolean matched, ObjectNode explanation, SearchHit hit) {}
}
