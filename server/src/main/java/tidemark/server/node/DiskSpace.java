package tidemark.server.node;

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
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.error.ErrorType;
import tidemark.server.monitor.FolderSize;

/**
 * Keeps the data folder's disk from running full, which neither Kafka nor Lucene survives. Writes are refused while too
 * little is free, and if another program takes the rest, a reserve file gives way. It watches on a thread of its own
 * until it is closed.
 */
final class DiskSpace implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(DiskSpace.class);
    private static final int MIB = 1 << 20;
    private static final long FOR_ACCEPTED_WRITES = 256 * MIB;

    /** A merge or a compaction writes its result before it deletes its input. */
    private static final int FOR_MERGES_PERCENT = 25;

    private static final long RESERVE = 64 * MIB;

    /** The reserve goes in slices, so that a program that is still writing does not get all of it. */
    private static final long SLICE = 16 * MIB;

    private static final Duration PAUSE = Duration.ofMillis(50);
    private static final int LOOKS_PER_MEASUREMENT = 200;

    private final File folder;
    private final List<Path> stores;
    private final FileChannel reserve;
    private final Thread watcher;
    private volatile long needed = FOR_ACCEPTED_WRITES;
    private volatile boolean low;

    DiskSpace(Path reserveFile, List<Path> stores) throws IOException {
        this.folder = reserveFile.resolveSibling("").toFile();
        this.stores = stores;
        this.reserve = FileChannel.open(reserveFile, CREATE, WRITE);
        this.low = folder.getUsableSpace() < needed;
        this.watcher = Thread.ofPlatform().name("disk-space").daemon().start(this::watch);
    }

    void requireRoom() {
        if (low) {
            throw ErrorType.CLUSTER_BLOCK
                    .failure("the node's disk is nearly full, so the write was not applied: " + shortage())
                    .withStatus(ErrorType.ES_REJECTED_EXECUTION.status())
                    // Unlike a block on an index, this passes by itself, so write events wait it out.
                    .causedBy(ErrorType.ES_REJECTED_EXECUTION.failure("no room on the disk"))
                    .exception();
        }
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
                Thread.sleep(PAUSE);
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private void look() {
        long free = folder.getUsableSpace();
        if (low != (free < needed)) {
            low = free < needed;
            LOG.warn(low ? "Refusing writes, because the disk is nearly full: " + shortage() : "Taking writes again");
        }
        try {
            if (free < SLICE / 2) {
                reserve.truncate(Math.max(0, reserve.size() - SLICE));
            } else if (free > needed + RESERVE && reserve.size() < RESERVE) {
                // Random, or a file system that compresses would set nothing aside.
                byte[] filling = new byte[MIB];
                ThreadLocalRandom.current().nextBytes(filling);
                reserve.write(ByteBuffer.wrap(filling), reserve.size());
            }
        } catch (IOException e) {
            LOG.debug("Could not resize the reserve file", e);
        }
    }

    private String shortage() {
        return folder.getUsableSpace() / MIB + " MiB are free, and writes go on by themselves once " + needed / MIB
                + " MiB are";
    }
}
