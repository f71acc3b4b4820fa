package tidemark.api.write;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import tidemark.api.indices.ActiveCopies;
import tidemark.core.cluster.Cluster;
import tidemark.core.error.ErrorType;
import tidemark.core.shard.ShardIndexers;
import tidemark.core.shard.ShardOwners;

/** Holds a writer back while a partition has no owner or too few copies, or its indexer has fallen behind. */
record Admission(Cluster cluster, ShardOwners owners, ShardIndexers indexers) {
    private static final Duration MAX_INDEXING_DELAY = Duration.ofSeconds(5);
    private static final Duration PAUSE = Duration.ofMillis(10);

    void await(int partition, Acknowledgement wanted) {
        Duration timeout = wanted.timeout();
        ActiveCopies copies = wanted.copies();
        awaitOwner(partition, timeout);
        if (copies.isOutOfReach(cluster.view(), partition)
                || !waitUntil(() -> copies.isMet(cluster.view(), partition), timeout)) {
            throw ErrorType.UNAVAILABLE_SHARDS.exception(copies.shortfall(cluster.view(), partition));
        }
        if (!waitUntil(() -> indexers.delay(partition).compareTo(MAX_INDEXING_DELAY) <= 0, timeout)) {
            throw ErrorType.ES_REJECTED_EXECUTION.exception("indexing is still behind" + after(timeout));
        }
    }

    void awaitOwner(int partition, Duration timeout) {
        if (!waitUntil(() -> owners.isServing(partition), timeout)) {
            throw ErrorType.UNAVAILABLE_SHARDS.exception(
                    "partition [" + partition + "] still has no owner" + after(timeout));
        }
    }

    private static boolean waitUntil(BooleanSupplier condition, Duration timeout) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start >= timeout.toNanos()) {
                return false;
            }
            Uninterruptibles.sleepUninterruptibly(PAUSE);
        }
        return true;
    }

    private static String after(Duration timeout) {
        return " after " + timeout.toMillis() + " ms; the write was not applied";
    }
}
