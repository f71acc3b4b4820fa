package tidemark.indexer;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.apache.lucene.util.IOConsumer;
import org.apache.lucene.util.IORunnable;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.log.ChangelogFormat;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.DocumentState;
import tidemark.core.log.History;
import tidemark.core.log.Key;
import tidemark.core.shard.ShardId;
import tidemark.core.shard.ShardStatistics;
import tidemark.search.field.IndexSchemas;

/**
 * Applies one partition's changelog to its shards, and refreshes and commits them between commands. The indexing thread
 * applies, maintains and closes; any thread may call the rest.
 */
final class PartitionIndex implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(PartitionIndex.class);
    private static final long MAINTENANCE_NANOS = 20_000_000;
    private static final long IDLE_CHECKPOINT_MILLIS = 60_000;

    private final Path folder;
    private final ShardSet shards;
    private final CommandGate gate;
    private volatile Checkpoint checkpoint;
    private long nextOffset;
    private volatile long wholeUpTo;
    private long lastCheckpointMillis;
    private long lastMaintenanceNanos = System.nanoTime();

    private PartitionIndex(Path folder, ShardSet shards, Checkpoint checkpoint) {
        this.folder = folder;
        this.shards = shards;
        this.checkpoint = checkpoint;
        this.gate = new CommandGate(checkpoint.position());
        this.nextOffset = checkpoint.nextOffset();
        this.wholeUpTo = checkpoint.time();
        this.lastCheckpointMillis = checkpoint.time();
    }

    /** Opens what is stored if it can be brought up to the changelog's end, and otherwise starts from nothing. */
    static PartitionIndex open(Path folder, IndexSchemas schemas, History history, LogEnd end) throws IOException {
        ShardSet shards = new ShardSet(folder, schemas);
        try {
            Checkpoint checkpoint = Checkpoint.read(folder);
            if (canResume(checkpoint, history, end)) {
                shards.open(checkpoint.indices());
                return new PartitionIndex(folder, shards, checkpoint);
            }
        } catch (IOException | RuntimeException e) {
            LOG.warn("Rebuilding {} from the changelog", folder, e);
            IOUtils.closeWhileHandlingException(shards);
        }
        if (Files.exists(folder)) {
            IOUtils.rm(folder);
        }
        PartitionIndex empty = new PartitionIndex(Files.createDirectories(folder), shards, Checkpoint.NONE);
        // Whatever it reads from now on, however old, is followed by its deletion for as long as the history lasts.
        empty.holdsAllUpTo(end.time());
        return empty;
    }

    private static boolean canResume(Checkpoint checkpoint, History history, LogEnd end) {
        // After this long, compaction may have removed the last trace of a deletion that we never saw.
        boolean tooOld = !history.reaches(checkpoint.time(), end.time());
        long missed = end.offset() - checkpoint.nextOffset();
        // One missed record is only the marker of the last transaction.
        return !checkpoint.equals(Checkpoint.NONE) && missed >= 0 && (missed <= 1 || !tooOld);
    }

    long resumeOffset() {
        return checkpoint.nextOffset();
    }

    long position() {
        return gate.position();
    }

    /** The {@link Checkpoint#time} of what has been applied. */
    long wholeUpTo() {
        return wholeUpTo;
    }

    void holdsAllUpTo(long time) {
        wholeUpTo = Math.max(wholeUpTo(), time);
    }

    void requireOpen() {
        gate.requireOpen();
    }

    long flushedPosition() {
        return checkpoint.position();
    }

    boolean isInCommand() {
        return gate.isInCommand();
    }

    /** A null value is an entry that was swept. */
    void apply(long offset, byte[] key, byte @Nullable [] value) throws IOException {
        Key decoded = ChangelogFormat.decodeKey(key);
        // The repair of a hanging transaction writes the removal of a definition, outside any command.
        if (value == null && decoded instanceof Key.DefinitionKey) {
            return;
        }
        gate.enterCommand();
        nextOffset = offset + 1;
        switch (decoded) {
            case DocumentKey document ->
                apply(offset, document, value == null ? null : ChangelogFormat.decodeDocument(value));
            case Key.DefinitionKey definition ->
                shards.define(ChangelogFormat.decodeDefinition(definition, Objects.requireNonNull(value)));
            case Key.Retired(UUID index) -> retire(index);
            case Key.Marker() -> {
                if (value != null) {
                    gate.leaveCommand(ChangelogFormat.decodeProgress(value).position());
                    maintain();
                }
            }
        }
    }

    /** Refreshes and commits whatever is due, unless a command is half applied. */
    void maintain() throws IOException {
        long now = System.nanoTime();
        if (!gate.isInCommand() && now - lastMaintenanceNanos >= MAINTENANCE_NANOS) {
            lastMaintenanceNanos = now;
            gate.enterCommand();
            maintain(shards.all(), now);
            gate.leaveCommand(gate.position());
        }
    }

    Optional<LuceneShard> find(ShardId shard) {
        return shards.find(shard.index(), shard.number());
    }

    List<LuceneShard> shards() {
        return shards.all();
    }

    void refreshAll() {
        between(-1, () -> IOUtils.applyToAll(shards.all(), LuceneShard::refresh));
    }

    void refresh(ShardId id, long position) {
        // Every search comes through here, and nearly always finds nothing to wait for.
        if (gate.position() < position
                || find(id).filter(shard -> !shard.shows(position)).isPresent()) {
            between(
                    position,
                    () -> ifPresent(id, shard -> {
                        if (!shard.shows(position)) {
                            shard.refresh();
                        }
                    }));
        }
    }

    /** Lets searches see the result of a merge. */
    void reopen(ShardId id) {
        between(-1, () -> ifPresent(id, LuceneShard::refresh));
    }

    void flush(long position) {
        between(position, this::commit);
    }

    ShardStatistics statistics(ShardId id) {
        return gate.betweenCommands(-1, () -> {
            Optional<LuceneShard> shard = find(id);
            return shard.isPresent() ? shard.get().statistics() : ShardStatistics.EMPTY;
        });
    }

    /** Commits first, unless a command is half applied. */
    @Override
    public void close() throws IOException {
        boolean halfApplied = gate.isInCommand();
        gate.enterCommand();
        try (shards;
                Closeable firstTheGate = gate::close) {
            if (!halfApplied) {
                commit();
            }
        }
    }

    private void apply(long offset, DocumentKey key, @Nullable DocumentState state) throws IOException {
        LuceneShard.Place place = new LuceneShard.Place(offset, gate.position() + 1);
        if (state instanceof DocumentState.Live live) {
            Optional<LuceneShard> shard = shards.findOrCreate(key.index(), key.shard());
            if (shard.isPresent() && !shard.get().holds(offset)) {
                shard.get().put(place, key.id(), live.document());
            }
        } else {
            Optional<LuceneShard> shard = shards.find(key.index(), key.shard());
            if (shard.isPresent() && !shard.get().holds(offset)) {
                shard.get().delete(place, key.id());
            }
        }
    }

    private void retire(UUID index) throws IOException {
        // First, or a restart would miss the files and rebuild the whole partition.
        if (checkpoint.names(index)) {
            save(checkpoint.without(index));
        }
        shards.delete(index);
    }

    private void maintain(List<LuceneShard> all, long now) throws IOException {
        for (LuceneShard shard : all) {
            if (shard.isDueForRefresh(now)) {
                shard.refresh();
            }
        }
        if (all.stream().anyMatch(shard -> shard.isDueForCommit(now)) || isCheckpointBehind(all)) {
            commit();
        }
    }

    /** Commands that change no shard must be covered by a checkpoint too, or they would never be trimmed. */
    private boolean isCheckpointBehind(List<LuceneShard> all) {
        return (gate.position() > checkpoint.position() || wholeUpTo > checkpoint.time())
                && System.currentTimeMillis() - lastCheckpointMillis > IDLE_CHECKPOINT_MILLIS
                && all.stream().allMatch(LuceneShard::isCommitted);
    }

    /** Commits all shards together, so that one offset says where the partition resumes. */
    private void commit() throws IOException {
        IOUtils.applyToAll(shards.all(), LuceneShard::commit);
        save(new Checkpoint(nextOffset, gate.position(), wholeUpTo, shards.describe()));
        lastCheckpointMillis = System.currentTimeMillis();
    }

    private void save(Checkpoint next) throws IOException {
        next.write(folder);
        checkpoint = next;
    }

    private void ifPresent(ShardId id, IOConsumer<LuceneShard> action) throws IOException {
        IOUtils.applyToAll(find(id).stream().toList(), action);
    }

    private void between(long position, IORunnable work) {
        gate.betweenCommands(position, () -> {
            work.run();
            return true;
        });
    }
}
