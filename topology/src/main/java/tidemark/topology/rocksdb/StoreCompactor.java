package tidemark.topology.rocksdb;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.RateLimiter;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.CompactRangeOptions.BottommostLevelCompaction;
import org.rocksdb.FlushOptions;
import org.rocksdb.Range;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.SizeApproximationFlag;
import org.rocksdb.Slice;
import org.rocksdb.TableProperties;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.log.ChangelogFormat;
import tidemark.core.log.ChangelogKey;

/**
 * Frees disk space in one RocksDB store, which RocksDB itself would do only as later writes pile up. It must compact the
 * store after any deletion while the disk is nearly full, and once in each erasure interval, so that deleted values leave the
 * files. It also does so after deleted indices have been swept, and after a load, because only a {@link FullCompaction}
 * compresses well. Those two only save space, and so give way to loads. The work runs on its own threads. The store must close it before it closes RocksDB.
 */
public final class StoreCompactor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StoreCompactor.class);
    private static final Duration CHECK_INTERVAL = Duration.ofMillis(50);
    private static final Duration MIN_PAUSE = Duration.ofSeconds(10);

    /** A compaction rewrites the whole store, so the pause after one lasts this many times as long as it took. */
    private static final int PAUSE_FACTOR = 10;

    /**
     * A compaction writes its result before it deletes its input, so it is cancelled if free space falls below this.
     */
    private static final long MIN_FREE_BYTES = 96 << 20;

    /** A store is quiet after a period with fewer writes than this. Leases and ticks make a few even in an idle one. */
    private static final long QUIET_WRITES = 6_000;

    private static final Duration QUIET_PERIOD = Duration.ofMinutes(1);

    /** Less than this is not worth compressing again. */
    private static final long MIN_RECOMPRESSED_BYTES = 4 << 20;

    /** A store is rewritten only if one part in this many has yet to be compressed well, which bounds the total work. */
    private static final int RECOMPRESSED_SHARE = 4;

    /** Deleted indices are worth a rewrite of the whole store once they take one part in this many. */
    private static final int SWEPT_SHARE = 10;

    /** A compaction that only saves space must not bring the disk near the level at which writes are refused. */
    private static final long ROOMY_BYTES = 1 << 30;

    /** A store may be quiet or a standby, so compactions cannot wait for a commit. */
    private static final Executor AFTER_PERIODIC_CHECK_INTERVAL =
            CompletableFuture.delayedExecutor(2, TimeUnit.SECONDS, Thread::startVirtualThread);

    private static final byte[] MARKER_KEY = ChangelogFormat.encode(new ChangelogKey.Marker());
    private static final RateLimiter WARNINGS = RateLimiter.create(1.0 / 3600);

    /**
     * The disk that the stores of a node share.
     *
     * @param erasureInterval how long a deleted or overwritten value may stay in a store's files
     * @param turn lets only one store compact at a time, since a compaction needs free space
     */
    public record Disk(BooleanSupplier isLow, Supplier<Duration> erasureInterval, Semaphore turn, LoadDetector loads) {
        public Disk(BooleanSupplier isLow, Supplier<Duration> erasureInterval) {
            this(isLow, erasureInterval, new Semaphore(1, true), new LoadDetector(System.nanoTime()));
        }
    }

    private final Disk disk;
    private final RocksDB database;
    private final List<ColumnFamilyHandle> families;
    private final ColumnFamilyHandle family;
    private final File folder;
    private final RewriteSchedule rewrites;
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Stopwatch period = Stopwatch.createStarted();
    private long writesBeforePeriod;
    private boolean hasRemovals;
    private final Set<UUID> sweptIndices = new HashSet<>();
    private boolean hasNewlySweptIndex;
    private long writesAtCommit;

    /** Since when the compaction that frees deleted indices has been waiting for the node's loads to end. */
    private OptionalLong waitingSinceNanos = OptionalLong.empty();

    /** The same time, once that compaction is due or running. */
    private OptionalLong yieldsSinceNanos = OptionalLong.empty();

    /** Whether the compaction that is due or running only compresses the store better. */
    private boolean isRecompressing;

    private volatile boolean isDue;
    private @Nullable Thread thread;

    /** Starts to watch an open store, whose first column family holds its entries. */
    StoreCompactor(Disk disk, RocksDB database, List<ColumnFamilyHandle> families, File folder)
            throws IOException, RocksDBException {
        this.disk = disk;
        this.database = database;
        this.families = families;
        this.family = families.getFirst();
        this.folder = folder;
        this.hasRemovals = database.getPropertiesOfAllTables(family).values().stream()
                .anyMatch(file -> file.getNumDeletions() > 0);
        this.rewrites = new RewriteSchedule(folder.toPath(), disk.erasureInterval(), InstantSource.system());
        AFTER_PERIODIC_CHECK_INTERVAL.execute(this::checkWithoutCommit);
    }

    synchronized void noteSweptIndex(UUID index) {
        hasNewlySweptIndex |= sweptIndices.add(index);
    }

    /**
     * Starts a compaction if one is due. Call it after each commit, which is when Streams writes deletions to RocksDB.
     *
     * @param bytes the size of the values that the commit wrote
     */
    synchronized void afterCommit(long bytes) throws RocksDBException {
        // RocksDB is asked, because a standby's writes bypass the methods of the store.
        hasRemovals |= database.getLongProperty(family, "rocksdb.num-deletes-active-mem-table") > 0;
        long writes = database.getLatestSequenceNumber();
        disk.loads().noteCommit(writes - writesAtCommit, bytes, System.nanoTime());
        writesAtCommit = writes;
        if (hasNewlySweptIndex && isWorthFreeing(sweptIndices, database, family)) {
            sweptIndices.clear();
            if (waitingSinceNanos.isEmpty()) {
                waitingSinceNanos = OptionalLong.of(System.nanoTime());
            }
        }
        hasNewlySweptIndex = false;
        if (period.elapsed().compareTo(QUIET_PERIOD) >= 0) {
            boolean isQuiet = writes - writesBeforePeriod < QUIET_WRITES;
            writesBeforePeriod = writes;
            period.reset().start();
            if (isQuiet
                    && thread == null
                    && disk.loads().isCalm(System.nanoTime())
                    && isWorthRecompressing(database, family, folder.getUsableSpace())) {
                isRecompressing = true;
                isDue = true;
            }
        }
        startIfDue();
    }

    private void startIfDue() {
        boolean isWaiting = waitingSinceNanos.isPresent();
        if ((isWaiting && disk.loads().allowsCompaction(waitingSinceNanos.getAsLong(), System.nanoTime()))
                || ((hasRemovals || isWaiting) && disk.isLow().getAsBoolean())) {
            yieldsSinceNanos = waitingSinceNanos;
            waitingSinceNanos = OptionalLong.empty();
            hasRemovals = false;
            isRecompressing = false;
            isDue = true;
        }
        if (isDue) {
            start();
        }
    }

    /**
     * Returns whether to cancel the compaction for a load. One that frees deleted indices then waits again, and a
     * recompression is left to the next quiet period.
     */
    private synchronized boolean yieldsToLoad() {
        long now = System.nanoTime();
        boolean yields = isRecompressing
                ? !disk.loads().isCalm(now)
                : yieldsSinceNanos.isPresent()
                        && !disk.loads().allowsCompaction(yieldsSinceNanos.getAsLong(), now)
                        && !disk.isLow().getAsBoolean();
        if (!yields || isDueForErasure()) {
            return false;
        }
        if (yieldsSinceNanos.isPresent()) {
            waitingSinceNanos = yieldsSinceNanos;
        }
        isDue = false;
        forgetPurpose();
        return true;
    }

    private synchronized void forgetPurpose() {
        if (!isDue) {
            yieldsSinceNanos = OptionalLong.empty();
            isRecompressing = false;
        }
    }

    private synchronized void checkWithoutCommit() {
        if (!isClosed()) {
            AFTER_PERIODIC_CHECK_INTERVAL.execute(this::checkWithoutCommit);
            startIfDue();
            if (thread == null && isDueForErasure()) {
                start();
            }
        }
    }

    private boolean isDueForErasure() {
        try {
            return rewrites.isDue();
        } catch (IOException e) {
            // The next rewrite creates the schedule's file again.
            return true;
        }
    }

    private void start() {
        if (thread == null && !isClosed()) {
            // A call that waits inside RocksDB would block the carrier of a virtual thread.
            thread = Thread.ofPlatform().name("store-compactor").daemon().start(this::run);
        }
    }

    /** Cancels a compaction that is under way, and waits for its end. */
    @Override
    public void close() {
        closed.countDown();
        Thread running;
        synchronized (this) {
            running = thread;
        }
        if (running != null) {
            Uninterruptibles.joinUninterruptibly(running);
        }
    }

    /** Returns whether these indices take enough of the store. Large values cannot be told apart, and count as theirs. */
    static boolean isWorthFreeing(Set<UUID> indices, RocksDB database, ColumnFamilyHandle family)
            throws RocksDBException {
        long blobs = database.getLongProperty(family, "rocksdb.live-blob-file-size");
        long theirs = blobs;
        for (UUID index : indices) {
            byte[] prefix = ChangelogFormat.indexPrefix(index);
            try (Slice from = new Slice(prefix);
                    Slice to = new Slice(StreamsStore.after(prefix))) {
                theirs += database.getApproximateSizes(
                                family, List.of(new Range(from, to)), SizeApproximationFlag.INCLUDE_FILES)[0];
            }
        }
        return theirs >= (blobs + database.getLongProperty(family, "rocksdb.live-sst-files-size")) / SWEPT_SHARE;
    }

    /** Returns whether enough of the store lacks the codec of a full compaction, and the disk has room for a second copy. */
    static boolean isWorthRecompressing(RocksDB database, ColumnFamilyHandle family, long freeBytes)
            throws RocksDBException {
        long total = database.getLongProperty(family, "rocksdb.live-blob-file-size");
        long recent = 0;
        for (TableProperties file : database.getPropertiesOfAllTables(family).values()) {
            total += file.getDataSize();
            recent += "ZSTD".equals(file.getCompressionName()) ? 0 : file.getDataSize();
        }
        return recent >= Math.max(MIN_RECOMPRESSED_BYTES, total / RECOMPRESSED_SHARE)
                && freeBytes > ROOMY_BYTES + 2 * total;
    }

    /**
     * Returns whether the files may hold a value that was deleted or overwritten. RocksDB sets an entry's sequence number to
     * zero when it has dropped all earlier ones of its key. A store that takes no writes gets only markers.
     */
    static boolean mayHoldOldValues(RocksDB database, ColumnFamilyHandle family) throws RocksDBException {
        return database.getLongProperty(family, "rocksdb.live-blob-file-garbage-size") > 0
                || database.getColumnFamilyMetaData(family).levels().stream()
                        .flatMap(level -> level.files().stream())
                        .anyMatch(file -> file.largestSeqno() > 0
                                && !(Arrays.equals(file.smallestKey(), MARKER_KEY)
                                        && Arrays.equals(file.largestKey(), MARKER_KEY)));
    }

    private void run() {
        do {
            if (Uninterruptibles.tryAcquireUninterruptibly(disk.turn(), CHECK_INTERVAL)) {
                Stopwatch took = Stopwatch.createStarted();
                AtomicBoolean hasYielded = new AtomicBoolean();
                try {
                    compactIfNeeded(hasYielded);
                } catch (RocksDBException | IOException e) {
                    LOG.warn("Could not erase deleted values from {}, and will try again: {}", folder, e.toString());
                } finally {
                    disk.turn().release();
                }
                // A compaction that gave way has freed nothing, and may become urgent.
                Duration pause = hasYielded.get()
                        ? MIN_PAUSE
                        : Comparators.max(MIN_PAUSE, took.elapsed().multipliedBy(PAUSE_FACTOR));
                boolean unused = Uninterruptibles.awaitUninterruptibly(closed, pause.toNanos(), TimeUnit.NANOSECONDS);
            }
        } while (shouldContinue());
    }

    private void compactIfNeeded(AtomicBoolean hasYielded) throws RocksDBException, IOException {
        hasYielded.set(yieldsToLoad());
        if (hasYielded.get() || isClosed() || folder.getUsableSpace() < MIN_FREE_BYTES) {
            return;
        }
        Instant start = rewrites.now();
        if (!isDue) {
            // The offsets are flushed too, or a start after a crash could not resume from these files.
            try (FlushOptions options = new FlushOptions().setAllowWriteStall(true)) {
                database.flush(options, families);
            }
            if (!mayHoldOldValues(database, family)) {
                rewrites.record(start);
                return;
            }
            if (!hasRoomForErasure()) {
                return;
            }
        }
        isDue = false;
        Set<UUID> swept = committedSweeps();
        if (compactWhileAllowed(hasYielded)) {
            rewrites.record(start);
            forget(swept);
        }
    }

    private synchronized Set<UUID> committedSweeps() {
        return hasNewlySweptIndex ? Set.of() : Set.copyOf(sweptIndices);
    }

    private synchronized void forget(Set<UUID> freed) {
        sweptIndices.removeAll(freed);
        forgetPurpose();
    }

    /** An erasure frees little, so unlike other compactions it is not worth trying without room for a whole copy. */
    private boolean hasRoomForErasure() throws RocksDBException {
        long needed = 2 * MIN_FREE_BYTES
                + database.getLongProperty(family, "rocksdb.live-sst-files-size")
                + database.getLongProperty(family, "rocksdb.live-blob-file-size");
        boolean hasRoom = folder.getUsableSpace() >= needed;
        if (!hasRoom && WARNINGS.tryAcquire()) {
            LOG.warn("Deleted values stay in {} until its disk has {} MiB free", folder, needed >> 20);
        }
        return hasRoom;
    }

    private synchronized boolean shouldContinue() {
        if (isClosed() || !(isDue || isDueForErasure())) {
            thread = null;
        }
        return thread != null;
    }

    /** Returns whether the whole store was rewritten. */
    private boolean compactWhileAllowed(AtomicBoolean hasYielded) {
        AtomicBoolean isComplete = new AtomicBoolean();

        try (CompactRangeOptions options = new CompactRangeOptions()
                .setExclusiveManualCompaction(false)
                .setBottommostLevelCompaction(BottommostLevelCompaction.kForceOptimized)
                .setCanceled(false)) {
            Thread compaction = Thread.ofPlatform()
                    .name("store-compaction")
                    .daemon()
                    .start(() -> isComplete.set(compact(options, hasYielded)));
            while (compaction.isAlive()) {
                Uninterruptibles.joinUninterruptibly(compaction, CHECK_INTERVAL);
                if (compaction.isAlive() && yieldsToLoad()) {
                    hasYielded.set(true);
                }
                if (hasYielded.get() || isClosed() || folder.getUsableSpace() < MIN_FREE_BYTES) {
                    options.setCanceled(true);
                }
            }
        }
        return isComplete.get();
    }

    private boolean compact(CompactRangeOptions options, AtomicBoolean hasYielded) {
        try {
            FullCompaction.run(database, family, options);
            return true;
        } catch (RocksDBException e) {
            if (!hasYielded.get() && !isClosed()) {
                isDue = true;
                LOG.warn("Could not compact {}, and will try again: {}", database.getName(), e.getMessage());
            }
            return false;
        }
    }

    private boolean isClosed() {
        return closed.getCount() == 0;
    }
}
