package tidemark.cluster.write;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static tidemark.core.shard.ShardFutures.await;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import tidemark.core.error.ErrorType;
import tidemark.core.log.Answer;
import tidemark.core.shard.PerPartition;
import tidemark.core.shard.ShardId;
import tidemark.core.shard.ShardIndexers;
import tidemark.core.shard.ShardOwners;

/**
 * Limits the large batches that this node has sent to a partition and that no indexer has indexed yet. A consistent
 * search waits for those, so without a limit it could wait behind seconds of a bulk load. Any thread may call.
 */
final class IndexingWindow {
    private static final int MAX_BATCH_BYTES = 1 << 20;

    /** While a shard is being searched, its load comes in batches that take only milliseconds to index. */
    private static final int SEARCHED_BATCH_BYTES = 72 << 10;

    /** Smaller batches come too slowly to pile up, and reach the indexers through the changelog. */
    private static final int LARGE_BATCH_BYTES = 32 << 10;

    /** This holds two of the largest batches, so that the log takes the next while the last is being indexed. */
    private static final int WINDOW_BYTES = 2 * MAX_BATCH_BYTES;

    /** Small batches can be as costly to index as large ones, so the window holds no more than this many. */
    private static final int MAX_BATCHES = 4;

    /** A copy that takes longer is stuck, and then holding writers back would not help any search. */
    private static final Duration INDEXING_TIMEOUT = Duration.ofSeconds(5);

    /** What became of a partition's last large batch. */
    private enum Outcome {
        INDEXED,
        INDEXED_WHILE_SEARCHED,
        NOT_INDEXED
    }

    private final ShardOwners owners;
    private final ShardIndexers indexers;
    private final PerPartition<Semaphore> windows = new PerPartition<>(partition -> new Semaphore(WINDOW_BYTES, true));
    private final Cache<Integer, Outcome> outcomes =
            CacheBuilder.newBuilder().expireAfterWrite(INDEXING_TIMEOUT).build();

    /** A local copy indexes on the calling thread, so these are platform threads. They exit when idle. */
    private final Executor threads = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("index-ahead-", 1).factory());

    IndexingWindow(ShardOwners owners, ShardIndexers indexers) {
        this.owners = owners;
        this.indexers = indexers;
    }

    /** Returns the weight that the partition's next batch may have. */
    int maxBatchBytes(int partition) {
        return outcomes.getIfPresent(partition) == Outcome.INDEXED_WHILE_SEARCHED
                ? SEARCHED_BATCH_BYTES
                : MAX_BATCH_BYTES;
    }

    /**
     * Sends a batch once the window has room for it. When it has been answered, it is indexed in the background, which
     * frees its room.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The changelog brings the batch to the indexers in any case.
    CompletableFuture<Answer> send(
            int partition, List<QueuedWrite> batch, Duration timeout, Supplier<CompletableFuture<Answer>> submit) {
        long weight = batch.stream()
                .map(QueuedWrite::write)
                .filter(IndexingWindow::isIndexedAhead)
                .mapToLong(write -> write.operation().weight())
                .sum();
        if (weight < LARGE_BATCH_BYTES
                || !indexers.isServing(partition)
                || outcomes.getIfPresent(partition) == Outcome.NOT_INDEXED) {
            return submit.get();
        }
        // When batches are to be smaller, each takes more room, so that the window still holds two.
        int room = Math.clamp(
                weight * MAX_BATCH_BYTES / maxBatchBytes(partition), WINDOW_BYTES / MAX_BATCHES, MAX_BATCH_BYTES);
        Semaphore window = windows.get(partition);
        if (!Uninterruptibles.tryAcquireUninterruptibly(window, room, timeout.plus(INDEXING_TIMEOUT))) {
            throw ErrorType.ES_REJECTED_EXECUTION.exception("indexing is still behind; the write was not applied");
        }
        CompletableFuture<Answer> answer;
        try {
            answer = submit.get();
        } catch (RuntimeException e) {
            window.release(room);
            throw e;
        }
        answer.thenCompose(answered -> CompletableFuture.supplyAsync(() -> index(batch), threads)
                        .orTimeout(INDEXING_TIMEOUT.toMillis(), MILLISECONDS))
                .whenComplete((outcome, failure) -> {
                    outcomes.put(partition, failure == null ? outcome : Outcome.NOT_INDEXED);
                    window.release(room);
                });
        return answer;
    }

    /** During a remap, copies take changes only from the changelog. */
    private static boolean isIndexedAhead(RoutedWrite write) {
        return write.index().settings().hasConsistentSearches()
                && write.index().remapTarget().isEmpty();
    }

    private Outcome index(List<QueuedWrite> batch) {
        Set<ShardId> shards = batch.stream()
                .map(QueuedWrite::write)
                .filter(IndexingWindow::isIndexedAhead)
                .map(RoutedWrite::shard)
                .collect(Collectors.toSet());
        boolean isSearched = false;
        for (ShardId shard : shards) {
            isSearched |= indexers.catchUp(
                    shard, await(owners.progress(shard, INDEXING_TIMEOUT)).lastChange());
        }
        return isSearched ? Outcome.INDEXED_WHILE_SEARCHED : Outcome.INDEXED;
    }
}
