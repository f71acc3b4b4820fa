package tidemark.cluster.write;

import java.time.Duration;
import tidemark.cluster.health.ActiveShardCount;

/**
 * The client's options for a write: how many copies must be active first, and whether to refresh before the reply.
 *
 * @param timeout how long to wait for a shard that cannot take them just now, or for a document that is locked
 */
public record WriteOptions(RefreshPolicy refresh, ActiveShardCount copies, Duration timeout) {

    public WriteOptions withoutRefresh() {
        return new WriteOptions(RefreshPolicy.NONE, copies, timeout);
    }
}
