package tidemark.cluster.write;

import java.time.Duration;
import tidemark.cluster.health.ActiveShardCount;

/**
 * What a client wants to be true before its writes are tried and before they are answered.
 *
 * @param timeout how long to wait for a shard that cannot take them just now, or for a document that is locked
 */
public record WriteOptions(RefreshPolicy refresh, ActiveShardCount copies, Duration timeout) {

    public WriteOptions withoutRefresh() {
        return new WriteOptions(RefreshPolicy.NONE, copies, timeout);
    }
}
