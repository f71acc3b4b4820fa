package tidemark.indexer;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.lucene.search.TaskExecutor;
import org.apache.lucene.util.IOConsumer;
import org.apache.lucene.util.IOUtils;
import tidemark.core.shard.RecentChanges;
import tidemark.core.shard.RemapProgress;
import tidemark.core.shard.ShardId;
import tidemark.core.shard.ShardStatistics;
import tidemark.search.shard.ShardReaders;

/**
 * Gives requests access to one partition's shards, refreshing them first where a request needs that. Any thread may
 * call.
 */
record PartitionReads(ShardSet shards, CommandBoundaryLock gate, TaskExecutor helpers) {
    void requireOpen() {
        gate.requireOpen();
    }

    Optional<LuceneShard> find(ShardId shard) {
        return find(shard, ShardReaders.ANY_GENERATION);
    }

    Optional<LuceneShard> find(ShardId shard, long generation) {
        return shards.find(shard.index())
                .flatMap(index -> index.searchable(generation).find(shard.number()));
    }

    RemapProgress remapProgress(UUID index, long generation, long position) {
        if (gate.position() < position) {
            gate.await(position);
        }
        return shards.find(index).map(found -> found.progressOf(generation)).orElse(RemapProgress.NOT_BEGUN);
    }

    void refreshAll() {
        gate.runBetweenCommands(() -> IOUtils.applyToAll(shards.all(), LuceneShard::refresh));
    }

    /** Waits until searches of that generation see the shard's changes up to the promised position. */
    void refresh(ShardId id, long generation, long promised, RecentChanges recent) {
        // A generation that is not current yet gets no periodic refreshes, but must be as fresh as the current one.
        boolean isNext = shards.find(id.index())
                .filter(index -> index.current().number() < generation)
                .isPresent();
        long position = isNext ? Math.max(promised, gate.position()) : promised;
        // Every search comes through here, and nearly always finds nothing to wait for.
        if (appliedTo(find(id, generation)) < position) {
            gate.runBetweenCommands(() -> runAhead(id, position, recent));
            if (appliedTo(find(id, generation)) < position) {
                recent.requestCommit(id.partition());
                gate.await(position);
            }
        }
        if (find(id, generation).filter(shard -> !shard.shows(position)).isPresent()) {
            gate.runBetweenCommands(() -> ifPresent(find(id, generation), shard -> {
                if (!shard.shows(position)) {
                    shard.refresh(helpers);
                }
            }));
        }
    }

    /** Lets searches see the result of a merge. */
    void reopen(ShardId id) {
        gate.runBetweenCommands(() -> ifPresent(find(id), LuceneShard::refresh));
    }

    ShardStatistics statistics(ShardId id) {
        return gate.betweenCommands(CommandBoundaryLock.ANY_POSITION, () -> {
            Optional<LuceneShard> shard = find(id);
            return shard.isPresent() ? shard.get().statistics() : ShardStatistics.EMPTY;
        });
    }

    private long appliedTo(Optional<LuceneShard> shard) {
        return Math.max(gate.position(), shard.map(LuceneShard::aheadTo).orElse(-1L));
    }

    /**
     * Applies changes that the owner in this process has decided but the changelog has not delivered yet. This is
     * skipped during a remap, whose two generations must get each change together.
     */
    private void runAhead(ShardId id, long position, RecentChanges recent) throws IOException {
        Optional<LuceneShard> shard = shards.find(id.index())
                .filter(index -> index.rebuild().isEmpty())
                .flatMap(index -> index.current().find(id.number()));
        long applied = appliedTo(shard);
        if (shard.isPresent() && applied < position) {
            Optional<List<RecentChanges.Change>> changes = recent.between(id, applied, position);
            if (changes.isPresent()) {
                shard.get().runAhead(changes.get(), applied, position);
            }
        }
    }

    private static void ifPresent(Optional<LuceneShard> shard, IOConsumer<LuceneShard> action) throws IOException {
        IOUtils.applyToAll(shard.stream().toList(), action);
    }
}
