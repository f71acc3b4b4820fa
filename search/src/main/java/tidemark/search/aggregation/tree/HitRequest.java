package tidemark.search.aggregation.tree;

import java.util.List;
import tidemark.search.fetch.HitOptions;
import tidemark.search.sort.RankedDoc;

/**
 * Documents of one shard that a {@code top_hits} aggregation shows.
 *
 * @param level their nested path; empty for root documents
 */
public record HitRequest(int shard, String level, HitOptions options, List<RankedDoc> docs) {}
