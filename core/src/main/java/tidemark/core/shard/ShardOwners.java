package tidemark.core.shard;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import tidemark.core.cluster.ClusterClock;
import tidemark.core.keys.BatchResult;
import tidemark.core.keys.KeyBatch;
import tidemark.core.log.Answer;
import tidemark.core.log.CatalogEntries;
import tidemark.core.log.Command;
import tidemark.core.write.StoredDocument;

/**
 * The owners of the log's partitions. Any thread may call. A call waits for a partition that has no owner, for a
 * bounded time, and then fails with {@code unavailable_shards_exception}. Reads are linearizable with writes.
 */
public interface ShardOwners {
    /** How long a read waits for an owner, unless its caller says. */
    Duration READ_TIMEOUT = Duration.ofSeconds(30);

    int partitionCount();

    boolean isServing(int partition);

    /** The clock by which the partitions judge every deadline in a command. */
    ClusterClock clock();

    /**
     * Appends a command to the partition's log and gives the processor's answer. The future fails with {@code
     * outcome_unknown_exception} if the command may have been applied, and with another refusal if it never will be.
     */
    CompletableFuture<Answer> submit(int partition, Command command);

    /**
     * The live documents with these ids, in the same order, each as of some moment during the call. So that the answer
     * stays small, it may end early, though not before the first.
     */
    List<Optional<StoredDocument>> get(ShardId shard, List<String> ids);

    /** Runs a batch that only reads the keys it names, without logging it. Empty if it must go through the log after all. */
    Optional<BatchResult> readKeys(KeyBatch batch);

    /** The current catalog, unless it is no newer than the version that the caller knows. */
    Optional<CatalogEntries> catalogAfter(long knownVersion, Duration patience);

    /** Hands every acknowledged write to the indexers without delay, and gives the position that covers them. */
    CompletableFuture<Long> publish(int partition);

    /** Publishes, and makes the position the shard's {@link #refreshPosition}. */
    CompletableFuture<Long> publishRefresh(ShardId shard);

    /** The position that any copy of the shard must show to a search, because a refresh has promised it. */
    long refreshPosition(ShardId shard, Duration patience);
}
