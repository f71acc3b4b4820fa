package tidemark.api.search;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Optional;

/**
 * One search as a client asks for it.
 *
 * @param body becomes the coordinator's to change
 * @param scoreGlobally whether scores are to be those of a single shard, at the price of one more round
 * @param typedKeys whether the names of aggregations and suggestions are prefixed with their types
 * @param totalAsNumber whether the totals of hits inside aggregations are plain numbers
 * @param scroll for how long to keep a scroll open, if the search starts one
 */
public record SearchCommand(
        SearchScope scope,
        ObjectNode body,
        boolean scoreGlobally,
        Tolerance tolerance,
        boolean typedKeys,
        boolean totalAsNumber,
        Optional<Duration> scroll) {

    /** When part of the answer will do. */
    public enum Tolerance {
        NEVER,
        ON_TIMEOUT,
        ON_TIMEOUT_OR_FAILURE
    }

    public static SearchCommand counting(SearchScope scope, ObjectNode body) {
        body.put("size", 0).put("track_total_hits", true);
        return new SearchCommand(scope, body, false, Tolerance.ON_TIMEOUT, false, false, Optional.empty());
    }
}
