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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Frees the disk space of one RocksDB store's deleted entries, which RocksDB itself would do only as later writes pile
 * up. It compacts the store after a deleted index has been swept, and after any deletion while the disk is nearly full.
 * The work runs on its own threads. The thread that writes to the store calls it, and must close it before the store.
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
