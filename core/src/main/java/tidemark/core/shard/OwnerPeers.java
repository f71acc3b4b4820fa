package tidemark.core.shard;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import tidemark.core.log.CatalogLeaseHolder;

/** What the owner of partitions needs from the rest of the cluster. Any thread may call, and no method blocks. */
public interface OwnerPeers {
    /** Returns the way to the other partitions, to end the transactions whose coordinators have gone. */
    ShardOwners owners();

    /** Ends a node's lease on the catalog. The future succeeds once that node has stopped using its copy. */
    CompletableFuture<?> revokeCatalogLease(CatalogLeaseHolder holder, long term, Duration timeout);

    /** Announces that this node has begun or ceased to serve a partition. */
    void ownershipChanged();
}
