package tidemark.server.disk;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.cluster.DiskShortage;

/**
 * Keeps the data folder's disk from filling up, which neither Kafka nor Lucene survives. While too little space is free
 * it reports a shortage, so that writes are refused. If another program takes the remaining space, it shrinks a reserve
 * file. It checks the disk on its own thread until it is closed.
 */
public final class DiskSpaceMonitor implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(DiskSpaceMonitor.class);
    private static final int MIB = 1 << 20;
    private static final long FOR_ACCEPTED_WRITES = 256 * MIB;

    /** A merge or a compaction writes its result before it deletes its input. */
    private static final int FOR_MERGES_PERCENT = 25;

    private static final long RESERVE = 64 * MIB;

    /** The reserve is released in slices, so that a program that is still writing does not get all of it. */
    private static final long SLICE = 16 * MIB;

    /**
     * Below this much space, including the reserve, even deletes of documents and keys are refused, so that indices can
     * still be deleted.
     */
    private static final long FOR_DELETING_INDICES = 24 * MIB;

    private static final Duration CHECK_INTERVAL = Duration.ofMillis(50);
    private static final int CHECKS_PER_MEASUREMENT = 200;

    private final File folder;
    private final List<Path> stores;
    private final FileChannel reserve;
    private final Thread watcher;
    private volatile Consumer<Boolean> listener = low -> {};
    private volatile long needed = FOR_ACCEPTED_WRITES;
    private volatile long free;
    private volatile long reserved;
    private volatile boolean low;

    DiskSpaceMonitor(Path reserveFile, List<Path> stores) throws IOException {
        this.folder = reserveFile.resolveSibling("").toFile();
        this.stores = stores;
        this.reserve = FileChannel.open(reserveFile, CREATE, WRITE);
        // A node that starts on a full disk needs a slice of the reserve before it writes anything.
        check();
        this.watcher = Thread.ofPlatform().name("disk-space").daemon().start(this::watch);
    }

    /** Returns text to append to an error message if the disk is full, and otherwise an empty string. */
    public static String remarkOn(Path folder) {
        File disk = folder.toFile();
        return disk.exists() && disk.getUsableSpace() < RESERVE
                ? "; the disk of " + folder + " is full, with " + disk.getUsableSpace() / MIB
                        + " MiB free: make room, and start again"
                : "";
    }

    public boolean isLow() {
        return low;
    }

    public Optional<DiskShortage> shortageOf(String node) {
        return low
                ? Optional.of(new DiskShortage(node, free, needed, free + reserved >= FOR_DELETING_INDICES))
                : Optional.empty();
    }

    /** Sets a listener that is given {@link #isLow} twenty times a second, on the monitor's thread. */
    public void reportTo(Consumer<Boolean> listener) {
        this.listener = listener;
    }

    @Override
    public void close() throws IOException {
        watcher.interrupt();
        reserve.close();
    }

    private void watch() {
        try {
            for (long checks = 0; ; checks++) {
                if (checks % CHECKS_PER_MEASUREMENT == 0) {
                    long stored = stores.stream().mapToLong(FolderSize::of).sum();
                    needed = FOR_ACCEPTED_WRITES + stored * FOR_MERGES_PERCENT / 100;
                }
                check();
                listener.accept(low);
                Thread.sleep(CHECK_INTERVAL);
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private void check() {
        free = folder.getUsableSpace();
        try {
            if (free < SLICE / 2) {
                reserve.truncate(Math.max(0, reserve.size() - SLICE));
            } else if (free > needed + RESERVE && reserve.size() < RESERVE) {
                // The bytes are random, because a compressing file system would reserve no space for zeros.
                byte[] filling = new byte[MIB];
                ThreadLocalRandom.current().nextBytes(filling);
                reserve.write(ByteBuffer.wrap(filling), reserve.size());
            }
            reserved = reserve.size();
        } catch (IOException e) {
            LOG.debug("Could not resize the reserve file", e);
        }
        if (low != (free < needed)) {
            low = free < needed;
            if (low) {
                LOG.warn(
                        "Refusing writes, because the disk is nearly full: {} MiB are free, of the {} MiB needed",
                        free / MIB,
                        needed / MIB);
            } else {
                LOG.warn("Taking writes again");
            }
        }
    }
}
