package tidemark.core.shard;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import tidemark.core.keys.BatchResult;
import tidemark.core.keys.KeyBatch;
import tidemark.core.log.Answer;
import tidemark.core.log.CatalogEntries;
import tidemark.core.log.Envelope;
import tidemark.core.write.StoredDocument;

/**
 * The operations on the partitions that one node owns. {@link ShardOwners} finds that node, and documents the methods.
 * A node that does not own the partition does nothing, and fails at once with {@code unavailable_shards_exception}.
 */
public interface OwnerNode {

    CompletableFuture<Answer> submit(int partition, Envelope envelope);

    List<Optional<StoredDocument>> get(ShardId shard, List<String> ids);

    Optional<BatchResult> readKeys(KeyBatch batch);

    Optional<CatalogEntries> catalogAfter(long knownVersion);

    CompletableFuture<Long> publish(int partition);

    CompletableFuture<Long> publishRefresh(ShardId shard);

    long refreshPosition(ShardId shard);
}
