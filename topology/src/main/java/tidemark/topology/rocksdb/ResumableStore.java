package tidemark.topology.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.errors.ProcessorStateException;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.internals.StreamThread;
import org.apache.kafka.streams.query.Position;
import org.apache.kafka.streams.state.internals.CacheFlushListener;
import org.apache.kafka.streams.state.internals.CachedStateStore;
import org.apache.kafka.streams.state.internals.RocksDBStore;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.DBOptions;
import org.rocksdb.FlushOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.log.ChangelogFormat;
import tidemark.core.log.ChangelogKey;
import tidemark.core.log.PartitionProgress;
import tidemark.core.log.Topics;
import tidemark.topology.log.LogChecks;

/**
 * Streams' RocksDB store, made safe to resume after a crash. Streams resumes from whatever offset it finds in the
 * files, even if the changelog has since been compacted past it or has lost its last records. So before a task opens
 * this store, the files are checked against the changelog, and deleted if they cannot be brought up to date. Streams
 * also never flushes RocksDB, so this class flushes soon after each commit, to keep the stored offset recent. It
 * also tells the task of a coming commit, as Streams tells its own caches.
 *
 * <p>None of that can be done through Streams' public API. {@code StaleCacheTest} fails if a new Kafka version breaks them.
 */
public final class ResumableStore extends RocksDBStore implements CachedStateStore<Bytes, byte[]> {
    private static final Logger LOG = LoggerFactory.getLogger(ResumableStore.class);
    private static final Duration FLUSH_DELAY = Duration.ofSeconds(10);
    private static final Executor AFTER_FLUSH_DELAY = CompletableFuture.delayedExecutor(
            FLUSH_DELAY.toMillis(), TimeUnit.MILLISECONDS, Thread::startVirtualThread);
    private static final byte[] MARKER_KEY = ChangelogFormat.encode(new ChangelogKey.Marker());

    private static final Position NO_POSITION = Position.emptyPosition();

    /** What the files hold: the last command applied, and the offset at which Streams would go on reading. */
    private record Stored(PartitionProgress progress, long nextOffset) {}

    private final String changelogTopic;
    private final LogChecks checks;
    private final IntPredicate isUnderRepair;
    private final StoreCompactor.Disk disk;
    private @Nullable StoreCompactor compactor;
    private List<ColumnFamilyHandle> columnFamilies = List.of();
    private Map<TopicPartition, Long> committed = Map.of();
    private boolean flushIsScheduled;
    private long uncommittedBytes;
    private volatile Runnable beforeCommit = () -> {};

    public ResumableStore(
            String name,
            String changelogTopic,
            LogChecks checks,
            IntPredicate isUnderRepair,
            StoreCompactor.Disk disk) {
        super(name, "rocksdb");
        this.disk = disk;
        this.changelogTopic = changelogTopic;
        this.checks = checks;
        this.isUnderRepair = isUnderRepair;
    }

    @Override
    public void init(StateStoreContext context, StateStore root) {
        if (isUnderRepair.test(context.taskId().partition())) {
            // This exception makes Streams retry the task later and continue with the others.
            throw new TimeoutException("the changelogs of task " + context.taskId() + " are being repaired");
        }
        Path folder = context.stateDir().toPath().resolve("rocksdb").resolve(name());
        // As it starts, Streams also opens each store on the caller's thread, only to report its offset.
        if (Thread.currentThread() instanceof StreamThread && Files.exists(folder)) {
            TopicPartition changelog =
                    new TopicPartition(changelogTopic, context.taskId().partition());
            Optional<Stored> stored = read(folder, changelog);
            if (stored.filter(found -> checks.canResume(changelog, found.nextOffset(), found.progress()))
                    .isEmpty()) {
                stored.ifPresent(found -> LOG.warn(
                        "Rebuilding the store of {}, since the changelog no longer has command {}, at which it ends",
                        changelog,
                        found.progress().position()));
                delete(folder);
            }
        }
        super.init(context, root);
        startCompactor();
    }

    private synchronized void startCompactor() {
        try {
            compactor = new StoreCompactor(disk, database(), columnFamilies, dbDir);
        } catch (IOException | ReflectiveOperationException | RocksDBException e) {
            throw new ProcessorStateException("could not open " + dbDir, e);
        }
    }

    @Override
    protected List<ColumnFamilyHandle> openRocksDB(
            DBOptions options, ColumnFamilyDescriptor first, ColumnFamilyDescriptor... others) {
        columnFamilies = super.openRocksDB(options, first, others);
        return columnFamilies;
    }

    /** Has a task run on the stream thread before each commit, until the store closes or becomes a standby. */
    public void setBeforeCommit(Runnable task) {
        beforeCommit = task;
    }

    @Override
    public void flushCache() {
        beforeCommit.run();
    }

    @Override
    public void clearCache() {
        beforeCommit = () -> {};
    }

    @Override
    public boolean setFlushListener(CacheFlushListener<Bytes, byte[]> listener, boolean sendOldValues) {
        return false;
    }

    @Override
    public synchronized void commit(Map<TopicPartition, Long> offsets) {
        super.commit(offsets);
        if (!offsets.equals(committed) && !flushIsScheduled) {
            flushIsScheduled = true;
            AFTER_FLUSH_DELAY.execute(this::startFlush);
        }
        committed = offsets;
        long bytes = uncommittedBytes;
        uncommittedBytes = 0;
        try {
            if (compactor != null) {
                compactor.afterCommit(bytes);
            }
        } catch (RocksDBException e) {
            LOG.warn("Could not look for removed entries in {}", dbDir, e);
        }
    }

    @Override
    public synchronized void put(Bytes key, byte @Nullable [] value) {
        super.put(key, value);
        uncommittedBytes += value == null ? 0 : value.length;
        // IndexTable removes the definitions of a deleted index last, so the index's space can now be freed.
        if (value == null
                && compactor != null
                && name().equals(Topics.DOCUMENTS_STORE)
                && ChangelogFormat.decodeKey(key.get()) instanceof ChangelogKey.DefinitionKey definition) {
            compactor.noteSweptIndex(definition.index());
        }
    }

    /** Only Streams' interactive queries need a position, and Streams would copy it for every put. */
    @Override
    public Position getPosition() {
        return NO_POSITION;
    }

    /** Closes the store. Streams may open it again. */
    @Override
    public synchronized void close() {
        clearCache();
        if (compactor != null) {
            compactor.close();
            compactor = null;
        }
        super.close();
    }

    private RocksDB database() throws ReflectiveOperationException {
        Field database = RocksDBStore.class.getDeclaredField("db");
        database.setAccessible(true);
        return (RocksDB) database.get(this);
    }

    private synchronized void startFlush() {
        flushIsScheduled = false;
        if (!isOpen()) {
            return;
        }
        try (FlushOptions options = new FlushOptions().setWaitForFlush(false).setAllowWriteStall(true)) {
            database().flush(options, columnFamilies);
        } catch (RocksDBException | ReflectiveOperationException e) {
            LOG.warn("Could not flush {}, so a start after a crash will read more of the changelog", dbDir, e);
        }
    }

    /**
     * Reads where the files end. It is empty if they hold no whole command or no offset, or RocksDB cannot read them.
     */
    private static Optional<Stored> read(Path folder, TopicPartition changelog) {
        List<ColumnFamilyHandle> families = new ArrayList<>();
        try (DBOptions options = new DBOptions();
                ColumnFamilyOptions family = new ColumnFamilyOptions();
                RocksDB files = RocksDB.openReadOnly(
                        options,
                        folder.toString(),
                        List.of(
                                new ColumnFamilyDescriptor(RocksDB.DEFAULT_COLUMN_FAMILY, family),
                                new ColumnFamilyDescriptor(OFFSETS_COLUMN_FAMILY_NAME, family)),
                        families)) {
            byte[] marker = files.get(MARKER_KEY);
            byte[] offset = files.get(families.getLast(), changelog.toString().getBytes(UTF_8));
            return marker == null || offset == null || Longs.fromByteArray(offset) < 0
                    ? Optional.empty()
                    : Optional.of(new Stored(ChangelogFormat.decodeProgress(marker), Longs.fromByteArray(offset) + 1));
        } catch (RocksDBException e) {
            LOG.warn("Rebuilding the store of {}, which cannot be read", changelog, e);
            return Optional.empty();
        }
    }

    private static void delete(Path folder) {
        try {
            // CURRENT is deleted first, so that a crash cannot leave a partial folder that RocksDB would open.
            Files.deleteIfExists(folder.resolve("CURRENT"));
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
