package tidemark.search.aggregation.tree;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import tidemark.core.error.ErrorType;
import tidemark.core.json.JsonCursor;
import tidemark.search.fetch.HitOptions;
import tidemark.search.sort.RankedDoc;

/**
 * Asks one shard for the documents that a {@code top_hits} aggregation shows.
 *
 * @param level their nested path; empty for root documents
 * @param written the aggregation's options as JSON, which can be sent to another node
 */
public record TopHitsFetchRequest(int shard, String level, JsonNode written, List<RankedDoc> docs) {

    public HitOptions options() {
        return HitOptions.parse(JsonCursor.of(written, "top_hits", ErrorType.PARSING), HitOptions.INNER_SIZE);
    }
}
