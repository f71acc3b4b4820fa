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
 * Keeps the data folder's disk from running full, which neither Kafka nor Lucene survives. It reports a shortage while
 * too little is free, so that writes are refused, and if another program takes the rest, a reserve file gives way. It
 * watches on a thread of its own until it is closed.
 */
public final class DiskSpaceMonitor implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(DiskSpaceMonitor.class);
    private static final int MIB = 1 << 20;
    private static final long FOR_ACCEPTED_WRITES = 256 * MIB;

    /** A merge or a compaction writes its result before it deletes its input. */
    private static final int FOR_MERGES_PERCENT = 25;

    private static final long RESERVE = 64 * MIB;

    /** The reserve goes in slices, so that a program that is still writing does not get all of it. */
    private static final long SLICE = 16 * MIB;

    /** Deletes of documents and keys stop here, counting the reserve, so that indices can still be deleted. */
    private static final long FOR_DELETING_INDICES = 24 * MIB;

    private static final Duration PAUSE = Duration.ofMillis(50);
    private static final int LOOKS_PER_MEASUREMENT = 200;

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
        look();
        this.watcher = Thread.ofPlatform().name("disk-space").daemon().start(this::watch);
    }

    /** What to add to the message of a failure, if the lack of space may have caused it. */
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

    /** The listener hears {@link #isLow} twenty times a second, on the watching thread. */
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
            for (long looks = 0; ; looks++) {
                if (looks % LOOKS_PER_MEASUREMENT == 0) {
                    long stored = stores.stream().mapToLong(FolderSize::of).sum();
                    needed = FOR_ACCEPTED_WRITES + stored * FOR_MERGES_PERCENT / 100;
                }
                look();
                listener.accept(low);
                Thread.sleep(PAUSE);
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private void look() {
        free = folder.getUsableSpace();
        try {
            if (free < SLICE / 2) {
                reserve.truncate(Math.max(0, reserve.size() - SLICE));
            } else if (free > needed + RESERVE && reserve.size() < RESERVE) {
                // Random, or a file system that compresses would set nothing aside.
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
