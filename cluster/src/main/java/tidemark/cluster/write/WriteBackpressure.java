package tidemark.cluster.write;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BooleanSupplier;
import tidemark.cluster.health.ActiveShardCount;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.cluster.Cluster;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.shard.ShardId;
import tidemark.core.shard.ShardIndexers;
import tidemark.core.shard.ShardOwners;

/**
 * Makes a writer wait while a partition has no owner, has too few in-sync copies, or is too far ahead of all its
 * indexers.
 */
public record WriteBackpressure(Cluster cluster, ShardOwners owners, ShardIndexers indexers) {
    private static final Duration MAX_INDEXING_DELAY = Duration.ofSeconds(5);
    private static final Duration PAUSE = Duration.ofMillis(10);

    public void await(int partition, WriteOptions options) {
        Duration timeout = options.timeout();
        ActiveShardCount copies = options.copies();
        awaitOwner(partition, timeout);
        if (copies.isOutOfReach(cluster.view(), partition)
                || !waitUntil(() -> copies.isMet(cluster.view(), partition), timeout)) {
            throw ErrorType.UNAVAILABLE_SHARDS.exception(copies.shortfall(cluster.view(), partition));
        }
        if (!waitUntil(() -> indexers.delay(partition).compareTo(MAX_INDEXING_DELAY) <= 0, timeout)) {
            throw ErrorType.ES_REJECTED_EXECUTION.exception("indexing is still behind" + after(timeout));
        }
    }

    /**
     * Returns the shards that are near Lucene's document limit. They accept only deletes, since every other write adds
     * a Lucene document, even one that replaces another.
     */
    public Set<ShardId> fullShards(int partition) {
        Set<ShardId> full = new HashSet<>();
        cluster.view()
                .fullShardsOf(partition)
                .forEach(shard -> full.add(new ShardId(shard.index(), shard.number(), partition)));
        return full;
    }

    public static Failure shardFullFailure(IndexMetadata index, ShardId shard) {
        return ErrorType.ILLEGAL_ARGUMENT.failure(
                "shard [" + shard.number() + "] of [" + index.name()
                        + "] is near Lucene's limit on the number of documents, which counts nested and deleted ones; the write was not applied. Delete documents and run [_forcemerge?only_expunge_deletes=true], or reindex into more shards");
    }

    public void awaitOwner(int partition, Duration timeout) {
        if (!waitUntil(() -> owners.isServing(partition), timeout)) {
            throw ErrorType.UNAVAILABLE_SHARDS.exception(
                    "partition [" + partition + "] still has no owner" + after(timeout));
        }
    }

    private boolean waitUntil(BooleanSupplier condition, Duration timeout) {
        if (condition.getAsBoolean()) {
            return true;
        }
        Stopwatch waited = owners.environment().startStopwatch();
        while (waited.elapsed().compareTo(timeout) < 0) {
            owners.environment().sleepUninterruptibly(PAUSE);
            if (condition.getAsBoolean()) {
                return true;
            }
        }
        return false;
    }

    private static String after(Duration timeout) {
        return " after " + timeout.toMillis() + " ms; the write was not applied";
    }
}
