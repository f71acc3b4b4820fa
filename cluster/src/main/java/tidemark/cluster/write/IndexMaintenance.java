package tidemark.cluster.write;

import static tidemark.core.shard.ShardFutures.await;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.shard.ShardFutures;
import tidemark.core.shard.ShardId;
import tidemark.core.shard.ShardIndexers;
import tidemark.core.shard.ShardOwners;

/**
 * Refreshes and flushes the Lucene indices of shards, so that they hold every write acknowledged so far. Any thread may
 * call; calls block.
 */
public final class IndexMaintenance {
    private static final int SHARDS_AT_A_TIME = 64;

    /**
     * Threads that take some of a call's shards. A shard that finds none of them free is done by the caller. A local copy
     * writes its segments on the calling thread, so these are platform threads. They exit when idle.
     */
    private static final Executor HELPERS = new ThreadPoolExecutor(
            0,
            Math.max(1, Runtime.getRuntime().availableProcessors() - 1),
            10,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            Thread.ofPlatform().daemon().name("refresh-", 1).factory(),
            new ThreadPoolExecutor.CallerRunsPolicy());

    private final ShardOwners owners;
    private final ShardIndexers indexers;

    public IndexMaintenance(ShardOwners owners, ShardIndexers indexers) {
        this.owners = owners;
        this.indexers = indexers;
    }

    public void refresh(List<IndexMetadata> indices) {
        refreshShards(IndexMetadata.shardsOf(indices));
    }

    public void flush(List<IndexMetadata> indices) {
        catchUp(IndexMetadata.shardsOf(indices), shard -> owners.publish(shard.partition()), indexers::flush);
    }

    /** Runs a merge on each shard, which commits its result and makes it visible. */
    public void merge(List<IndexMetadata> indices, Consumer<ShardId> merge) {
        // Acknowledged writes may still be on their way to Lucene, and would add a segment after the merge.
        refresh(indices);
        IndexMetadata.shardsOf(indices).forEach(merge);
    }

    public void refreshShards(Collection<ShardId> shards) {
        catchUp(shards, owners::recordRefresh, indexers::refresh);
    }

    private static void catchUp(
            Collection<ShardId> shards,
            Function<ShardId, CompletableFuture<Long>> publish,
            ObjLongConsumer<ShardId> step) {
        for (List<ShardId> group : Iterables.partition(shards, SHARDS_AT_A_TIME)) {
            // All owners are asked before any answer is awaited, so that they work at the same time.
            Map<ShardId, CompletableFuture<Long>> positions = Maps.toMap(group, publish::apply);
            List<CompletableFuture<?>> steps = new ArrayList<>();
            for (Map.Entry<ShardId, CompletableFuture<Long>> shard : positions.entrySet()) {
                long position = await(shard.getValue());
                Runnable work = () -> step.accept(shard.getKey(), position);
                boolean isLast = steps.size() == positions.size() - 1;
                steps.add(CompletableFuture.runAsync(work, isLast ? Runnable::run : HELPERS));
                // A shard that has timed out must not be followed by a wait for each of the others.
                steps.stream()
                        .filter(CompletableFuture::isCompletedExceptionally)
                        .forEach(ShardFutures::await);
            }
            steps.forEach(ShardFutures::await);
        }
    }
}
