package tidemark.cluster.search;

import java.util.Optional;
import java.util.UUID;

/** The way to the other api nodes, each known by the id of its run. Any thread may call. */
public interface SearchContextHolders {

    /** Empty if the node has gone. Waits a moment first, since it may only just have started. */
    Optional<SearchContextHolder> await(UUID run);
}
