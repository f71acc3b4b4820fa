package tidemark.search.shard;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.shard.ShardId;

/**
 * One shard as a search sees it.
 *
 * @param position its place among the search's shards
 * @param filters those of the aliases, of which a document must match one; none if all documents are visible
 */
public record ShardTarget(
        IndexMetadata index, ShardId shard, int position, List<JsonNode> filters, float boost, ReaderChoice reading) {

    public ShardTarget at(ReaderChoice other) {
        return new ShardTarget(index, shard, position, filters, boost, other);
    }

    public ShardTarget boostedBy(float factor) {
        return new ShardTarget(index, shard, position, filters, factor, reading);
    }
}
