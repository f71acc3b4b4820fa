package tidemark.cluster.search;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.Optional;
import tidemark.search.shard.ReaderChoice;

/**
 * One search as a client asks for it.
 *
 * @param body the request body, which {@link SearchCoordinator} may modify
 * @param scoreGlobally whether to run the DFS phase, which makes scores those of a single shard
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

    /** Says when the client accepts partial results. */
    public enum Tolerance {
        NEVER,
        ON_TIMEOUT,
        ON_TIMEOUT_OR_FAILURE;

        /** A shorter wait would mistake a busy node for a lost one. */
        private static final Duration MIN_SHARD_WAIT = Duration.ofSeconds(3);

        /** Returns how long a search with this timeout waits for a shard that it cannot reach. */
        Duration shardWait(Optional<Duration> timeout) {
            Duration full = ReaderChoice.Latest.DEFAULT_TIMEOUT;
            Duration wanted = timeout.orElse(this == ON_TIMEOUT_OR_FAILURE ? MIN_SHARD_WAIT : full);
            return Comparators.max(MIN_SHARD_WAIT, Comparators.min(wanted, full));
        }
    }

    public static SearchCommand counting(SearchScope scope, ObjectNode body) {
        body.put("size", 0).put("track_total_hits", true);
        return new SearchCommand(scope, body, false, Tolerance.ON_TIMEOUT, false, false, Optional.empty());
    }
}
