package tidemark.cluster.remap;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.error.Failure;
import tidemark.core.log.Answer;
import tidemark.core.log.Command;
import tidemark.core.shard.RemapProgress;
import tidemark.core.shard.ShardFutures;
import tidemark.core.shard.ShardOwners;

/**
 * Watches running remaps and ends them. It switches to the new mapping once every serving copy is ready, or fails the
 * remap at the first document that does not fit.
 *
 * <p>It runs on the catalog's owner, and keeps no state that a successor would need. It has a thread only from {@link
 * #wake} until no remap is left. A round that fails is logged and tried again.
 */
public final class RemapDriver implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RemapDriver.class);
    private static final Duration ROUND_INTERVAL = Duration.ofMillis(200);

    private record Attempt(UUID index, long generation) {}

    private final RemapService remaps;
    private final ShardOwners owners;
    private final BooleanSupplier ownsTheCatalog;

    /**
     * The queue holds one task and discards the rest, since one pending run serves any number of calls to {@link
     * #wake}.
     */
    private final ExecutorService thread = new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(1),
            Thread.ofPlatform().name("remap").daemon().factory(),
            new ThreadPoolExecutor.DiscardPolicy());

    public RemapDriver(RemapService remaps, ShardOwners owners, BooleanSupplier ownsTheCatalog) {
        this.remaps = remaps;
        this.owners = owners;
        this.ownsTheCatalog = ownsTheCatalog;
    }

    /**
     * Starts a check, and returns at once. Call it when the catalog has changed, or when this node has become its
     * owner.
     */
    public void wake() {
        thread.execute(this::run);
    }

    @Override
    public void close() {
        thread.shutdown();
    }

    private void run() {
        Map<Attempt, Map<Integer, Long>> fences = new HashMap<>();
        while (!thread.isShutdown() && ownsTheCatalog.getAsBoolean() && round(fences)) {
            Uninterruptibles.sleepUninterruptibly(ROUND_INTERVAL);
        }
    }

    /** Checks every running remap once, and returns whether another round is needed. */
    private boolean round(Map<Attempt, Map<Integer, Long>> fences) {
        try {
            if (remaps.catalogs().restoring().isPresent()) {
                return false;
            }
            List<IndexMetadata> running = remaps.catalogs().current().indices().stream()
                    .filter(index -> index.remapTarget().isPresent())
                    .toList();
            for (IndexMetadata index : running) {
                Map<Integer, Long> fence = fences.computeIfAbsent(attemptOf(index), unused -> fence(index));
                if (fence != null) {
                    conclude(index, remaps.progress(index, partition -> Objects.requireNonNull(fence.get(partition))));
                }
            }
            return !running.isEmpty();
        } catch (RuntimeException e) {
            LOG.warn("Could not attend to the remaps; will try again", e);
            return true;
        }
    }

    /**
     * Returns, for each partition, a position after which every write fits the new mapping. Returns null while a
     * transaction that was prepared before the remap may still commit a document that does not.
     */
    private @Nullable Map<Integer, Long> fence(IndexMetadata index) {
        Command define = new Command.Define(index.toDefinition());
        Map<Integer, Long> positions = new HashMap<>();
        for (int partition : index.partitions()) {
            if (!(ShardFutures.await(owners.submit(partition, define)) instanceof Answer.Applied)) {
                return null;
            }
            positions.put(partition, ShardFutures.await(owners.publish(partition)));
        }
        return positions;
    }

    private void conclude(IndexMetadata seen, RemapProgress progress) {
        Failure misfit = progress.misfit();
        if (misfit != null || progress.ready()) {
            remaps.catalogs()
                    .update(catalog -> catalog.latestOf(seen)
                            .filter(index -> index.remapTarget().isPresent()
                                    && attemptOf(index).equals(attemptOf(seen)))
                            .map(index ->
                                    catalog.with(misfit == null ? index.completingRemap() : index.failingRemap(misfit)))
                            .orElse(catalog));
        }
    }

    private static Attempt attemptOf(IndexMetadata index) {
        return new Attempt(index.uuid(), index.remap().orElseThrow().generation());
    }
}
