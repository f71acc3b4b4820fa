package tidemark.cluster.search;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;
import tidemark.cluster.search.SearchCommand.Tolerance;
import tidemark.core.error.TidemarkException;
import tidemark.core.shard.RecentChanges;
import tidemark.search.shard.ReaderChoice;
import tidemark.search.shard.ShardSearch;
import tidemark.search.shard.ShardTarget;

/**
 * Pins a snapshot of each shard of a search until it is closed, so that later phases and pages see the same documents.
 */
final class SearchSnapshots implements AutoCloseable {
    private final ShardSearch shards;
    private final Tolerance tolerance;
    private final Queue<Long> held = new ConcurrentLinkedQueue<>();
    private final AtomicReference<TidemarkException> fatal = new AtomicReference<>();
    private final List<ShardTarget> targets;

    /**
     * Applies a function to each shard, one after another or in parallel, and returns the results in the shards' order.
     */
    interface ShardMapper extends BiFunction<List<ShardTarget>, Function<ShardTarget, ShardTarget>, List<ShardTarget>> {
        ShardMapper SEQUENTIAL = (targets, work) -> targets.stream().map(work).toList();
    }

    SearchSnapshots(ShardSearch shards, List<ShardTarget> live, Tolerance tolerance, ShardMapper mapper) {
        this.shards = shards;
        this.tolerance = tolerance;
        try {
            targets = new ArrayList<>(mapper.apply(live, this::pin));
            if (held.isEmpty() && !targets.isEmpty()) {
                throw failures().getFirst().failSearch("query", true);
            }
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Returns all target shards, including those that could not be pinned. */
    List<ShardTarget> targets() {
        return List.copyOf(targets);
    }

    /** Replaces the snapshot of one of the targets by one that also shows these changes. */
    void addChanges(ShardTarget target, List<RecentChanges.Change> changes) {
        ReaderChoice.Pinned pinned = shards.overlay(target, changes);
        held.add(pinned.snapshot());
        targets.set(target.position(), target.at(pinned));
    }

    List<ShardFailure> failures() {
        List<ShardFailure> failures = new ArrayList<>();
        for (ShardTarget target : targets) {
            if (target.reading() instanceof ReaderChoice.Missed missed) {
                failures.add(ShardFailure.of(target, missed.reason()));
            }
        }
        return failures;
    }

    @Override
    public void close() {
        shards.release(List.copyOf(held));
    }

    private ShardTarget pin(ShardTarget target) {
        TidemarkException earlier = fatal.get();
        if (earlier != null) {
            // The search has already failed, so it should not wait for each remaining shard in turn.
            throw earlier;
        }
        try {
            ReaderChoice.Pinned pinned = shards.pin(target);
            held.add(pinned.snapshot());
            return target.at(pinned);
        } catch (TidemarkException refusal) {
            if (tolerance == Tolerance.ON_TIMEOUT_OR_FAILURE) {
                return target.at(new ReaderChoice.Missed(refusal.failure()));
            }
            TidemarkException failure =
                    ShardFailure.of(target, refusal.failure()).failSearch("query", false);
            fatal.set(failure);
            throw failure;
        }
    }
}
