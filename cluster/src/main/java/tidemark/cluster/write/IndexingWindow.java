package tidemark.cluster.write;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static tidemark.core.shard.ShardFutures.await;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tidemark.core.error.ErrorType;
import tidemark.core.log.Answer;
import tidemark.core.shard.ShardId;
import tidemark.core.shard.ShardIndexers;
import tidemark.core.shard.ShardOwners;

/**
 * Limits the bytes of large batches that this node has sent to a partition and that no indexer has indexed yet. A
 * consistent search waits for those bytes, so without a limit it could wait behind seconds of a bulk load. Any thread
 * may call.
 */
final class IndexingWindow {
    /** This lets the log take the next batch while the last one is being indexed. */
    private static final int WINDOW_BYTES = 1 << 20;

    /** Smaller batches come too slowly to pile up, and reach the indexers through the changelog. */
    private static final int LARGE_BATCH_BYTES = 32 << 10;

    /** A copy that takes longer is stuck, and then holding writers back would not help any search. */
    private static final Duration INDEXING_TIMEOUT = Duration.ofSeconds(5);

    private final ShardOwners owners;
    private final ShardIndexers indexers;
    private final List<Semaphore> windows;

    /** A local copy indexes on the calling thread, so these are platform threads. They exit when idle. */
    private final Executor threads = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("index-ahead-", 1).factory());

    IndexingWindow(ShardOwners owners, ShardIndexers indexers) {
        this.owners = owners;
        this.indexers = indexers;
        this.windows = Stream.generate(() -> new Semaphore(WINDOW_BYTES, true))
                .limit(owners.partitionCount())
                .toList();
    }

    /**
     * Sends a batch once the window has room for it. When it has been answered, it is indexed in the background, which
     * frees its room.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The changelog brings the batch to the indexers in any case.
    CompletableFuture<Answer> send(
            int partition, List<QueuedWrite> batch, Duration timeout, Supplier<CompletableFuture<Answer>> submit) {
        Set<ShardId> shards = new HashSet<>();
        long weight = 0;
        for (QueuedWrite item : batch) {
            if (item.write().index().settings().hasConsistentSearches()) {
                shards.add(item.write().shard());
                weight += item.write().operation().weight();
            }
        }
        if (weight < LARGE_BATCH_BYTES || !indexers.isServing(partition)) {
            return submit.get();
        }
        int bytes = (int) Math.min(weight, WINDOW_BYTES / 2);
        Semaphore window = windows.get(partition);
        if (!Uninterruptibles.tryAcquireUninterruptibly(window, bytes, timeout)) {
            throw ErrorType.ES_REJECTED_EXECUTION.exception(
                    "indexing is still behind after " + timeout.toMillis() + " ms; the write was not applied");
        }
        CompletableFuture<Answer> answer;
        try {
            answer = submit.get();
        } catch (RuntimeException e) {
            window.release(bytes);
            throw e;
        }
        answer.thenCompose(answered -> index(shards)).whenComplete((done, failure) -> window.release(bytes));
        return answer;
    }

    private CompletableFuture<Void> index(Set<ShardId> shards) {
        Runnable indexAll = () -> shards.forEach(shard -> indexers.catchUp(
                shard, await(owners.progress(shard, INDEXING_TIMEOUT)).lastChange()));
        return CompletableFuture.runAsync(indexAll, threads).orTimeout(INDEXING_TIMEOUT.toMillis(), MILLISECONDS);
    }
}
