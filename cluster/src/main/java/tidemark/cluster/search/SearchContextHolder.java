package tidemark.cluster.search;

import java.time.Duration;
import java.util.Optional;
import tidemark.search.context.SearchDeadline;

/** What one node does for another with the scrolls and points in time that it holds. Takes and gives plain data. */
public interface SearchContextHolder {

    SearchResponse search(SearchCommand inPointInTime, SearchDeadline deadline);

    SearchResponse scroll(SearchContextId id, Optional<Duration> keepAlive, SearchDeadline deadline);

    /** Ends a view, and tells how many shards it held, if it was open. */
    Optional<Integer> free(SearchContextId id);

    /** Ends every scroll, and tells how many shards they held. */
    int freeScrolls();
}
