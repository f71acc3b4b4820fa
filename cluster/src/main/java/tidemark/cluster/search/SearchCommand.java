package tidemark.cluster.search;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.Optional;
import tidemark.search.shard.ReaderChoice;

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
        ON_TIMEOUT_OR_FAILURE;

        /** Less would take a busy node for a lost one. */
        private static final Duration LEAST_PATIENCE = Duration.ofSeconds(3);

        /** How long a search with this time-out waits for a shard that it cannot reach. */
        Duration patience(Optional<Duration> timeout) {
            Duration full = ReaderChoice.Latest.FULL_PATIENCE;
            Duration wanted = timeout.orElse(this == ON_TIMEOUT_OR_FAILURE ? LEAST_PATIENCE : full);
            return Comparators.max(LEAST_PATIENCE, Comparators.min(wanted, full));
        }
    }

    public static SearchCommand counting(SearchScope scope, ObjectNode body) {
        body.put("size", 0).put("track_total_hits", true);
        return new SearchCommand(scope, body, false, Tolerance.ON_TIMEOUT, false, false, Optional.empty());
    }
}
