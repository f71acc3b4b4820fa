package tidemark.cluster.search;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tidemark.search.fetch.SearchHits;

/**
 * The answer to a search.
 *
 * @param terminatedEarly null unless the search had {@code terminate_after}
 * @param failures of the shards that are missing from the answer
 * @param sections the parts that follow the hits, such as {@code aggregations}, by name
 * @param view the scroll or point in time that the next page comes from, if any
 */
public record SearchResponse(
        Duration took,
        boolean timedOut,
        @Nullable Boolean terminatedEarly,
        int shards,
        List<ShardFailure> failures,
        SearchHits hits,
        ObjectNode sections,
        @Nullable SearchContextId view) {

    /** Returns the total of a search that was built by {@link SearchCommand#counting}. */
    public long count() {
        return Objects.requireNonNull(hits.total()).value();
    }
}
