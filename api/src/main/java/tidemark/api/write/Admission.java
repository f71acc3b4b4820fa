package tidemark.api.write;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import tidemark.core.error.ErrorType;
import tidemark.core.shard.ShardIndexers;
import tidemark.core.shard.ShardOwners;

/** Holds a writer back while a partition has no owner, or its indexer has fallen behind. */
record Admission(ShardOwners owners, ShardIndexers indexers) {
    private static final Duration MAX_INDEXING_DELAY = Duration.ofSeconds(5);
    private static final Duration PAUSE = Duration.ofMillis(10);

    void await(int partition, Duration timeout) {
        long start = System.nanoTime();
        while (!owners.isServing(partition) || indexers.delay(partition).compareTo(MAX_INDEXING_DELAY) > 0) {
            if (System.nanoTime() - start >= timeout.toNanos()) {
                String waited = " after " + timeout.toMillis() + " ms; the write was not applied";
                throw owners.isServing(partition)
                        ? ErrorType.ES_REJECTED_EXECUTION.exception("indexing is still behind" + waited)
                        : ErrorType.UNAVAILABLE_SHARDS.exception("the shard still has no owner" + waited);
            }
            Uninterruptibles.sleepUninterruptibly(PAUSE);
        }
    }
}
