package tidemark.topology.rocksdb;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.File;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.CompactRangeOptions.BottommostLevelCompaction;
import org.rocksdb.MutableColumnFamilyOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.TableProperties;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Frees disk space in one RocksDB store, which RocksDB itself would do only as later writes pile up. It compacts the store
 * after a deleted index has been swept, and after any deletion while the disk is nearly full. It also does so once a load
 * has ended, because only a compaction into the last level compresses well. The work runs on its own threads. The thread
 * that writes to the store calls it, and must close it before the store.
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

    /** A compaction that only saves space must not bring the disk near the level at which writes are refused. */
    private static final long ROOMY_BYTES = 1 << 30;

    /**
     * The disk that the stores of a node share.
     *
     * @param turn lets only one store compact at a time, since a compaction needs free space
     */
    public record Disk(BooleanSupplier isLow, Semaphore turn) {
        public Disk(BooleanSupplier isLow) {
            this(isLow, new Semaphore(1, true));
        }
    }

    private final Disk disk;
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Stopwatch period = Stopwatch.createStarted();
    private long writesBeforePeriod;
    private boolean hasRemovals;
    private boolean hasSweptIndex;
    private volatile boolean isDue;
    private @Nullable Thread thread;

    StoreCompactor(Disk disk) {
        this.disk = disk;
    }

    synchronized void noteSweptIndex() {
        hasSweptIndex = true;
    }

    /**
     * Starts a compaction if one is due. Call it after each commit, which is when Streams writes deletions to RocksDB.
     */
    synchronized void afterCommit(RocksDB database, ColumnFamilyHandle family, File folder) throws RocksDBException {
        // RocksDB is asked, because a standby's writes bypass the methods of the store.
        hasRemovals |= database.getLongProperty(family, "rocksdb.num-deletes-active-mem-table") > 0;
        if (hasSweptIndex || (hasRemovals && disk.isLow().getAsBoolean())) {
            hasSweptIndex = false;
            hasRemovals = false;
            isDue = true;
        }
        if (period.elapsed().compareTo(QUIET_PERIOD) >= 0) {
            long writes = database.getLatestSequenceNumber();
            boolean isQuiet = writes - writesBeforePeriod < QUIET_WRITES;
            writesBeforePeriod = writes;
            period.reset().start();
            if (isQuiet && thread == null && isWorthRecompressing(database, family, folder.getUsableSpace())) {
                isDue = true;
            }
        }
        if (isDue && thread == null && !isClosed()) {
            thread = Thread.ofVirtual().name("store-compactor").start(() -> run(database, family, folder));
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

    /** Returns whether enough of the store lacks the codec of the last level, and the disk has room for a second copy. */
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

    private void run(RocksDB database, ColumnFamilyHandle family, File folder) {
        do {
            if (Uninterruptibles.tryAcquireUninterruptibly(disk.turn(), CHECK_INTERVAL)) {
                Stopwatch took = Stopwatch.createStarted();
                try {
                    isDue = folder.getUsableSpace() < MIN_FREE_BYTES;
                    if (!isDue) {
                        compactWhileThereIsRoom(database, family, folder);
                    }
                } finally {
                    disk.turn().release();
                }
                Duration pause = Comparators.max(MIN_PAUSE, took.elapsed().multipliedBy(PAUSE_FACTOR));
                boolean unused = Uninterruptibles.awaitUninterruptibly(closed, pause.toNanos(), TimeUnit.NANOSECONDS);
            }
        } while (shouldContinue());
    }

    private synchronized boolean shouldContinue() {
        if (!isDue || isClosed()) {
            thread = null;
        }
        return thread != null;
    }

    private void compactWhileThereIsRoom(RocksDB database, ColumnFamilyHandle family, File folder) {
        try (CompactRangeOptions options = new CompactRangeOptions()
                .setExclusiveManualCompaction(false)
                .setBottommostLevelCompaction(BottommostLevelCompaction.kForceOptimized)
                .setCanceled(false)) {
            Thread compaction = Thread.ofPlatform()
                    .name("store-compaction")
                    .daemon()
                    .start(() -> compact(database, family, options));
            while (compaction.isAlive()) {
                Uninterruptibles.joinUninterruptibly(compaction, CHECK_INTERVAL);
                if (isClosed() || folder.getUsableSpace() < MIN_FREE_BYTES) {
                    options.setCanceled(true);
                }
            }
        }
    }

    private void compact(RocksDB database, ColumnFamilyHandle family, CompactRangeOptions options) {
        try {
            double usualShare = database.getOptions(family).blobGarbageCollectionAgeCutoff();
            // Large values are in files of their own, of which RocksDB usually cleans only the oldest.
            collectBlobs(database, family, 1);
            try {
                database.compactRange(family, null, null, options);
            } finally {
                collectBlobs(database, family, usualShare);
            }
        } catch (RocksDBException e) {
            isDue = true;
            if (!isClosed()) {
                LOG.warn("Could not compact {}, and will try again: {}", database.getName(), e.getMessage());
            }
        }
    }

    private static void collectBlobs(RocksDB database, ColumnFamilyHandle family, double oldestShare)
            throws RocksDBException {
        database.setOptions(
                family,
                MutableColumnFamilyOptions.builder()
                        .setBlobGarbageCollectionAgeCutoff(oldestShare)
                        .build());
    }

    private boolean isClosed() {
        return closed.getCount() == 0;
    }
}
