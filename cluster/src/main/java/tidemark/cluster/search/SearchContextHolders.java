package tidemark.cluster.search;

import java.util.Optional;
import java.util.UUID;

/** Finds the API node that holds a search context, by the id of the node's current run. Any thread may call. */
public interface SearchContextHolders {

    /**
     * Returns the node, or empty if it has gone. This waits briefly for an unknown node, which may have only just
     * started.
     */
    Optional<SearchContextHolder> await(UUID run);
}
