package tidemark.indexer;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Iterators;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.lucene.search.TaskExecutor;
import org.apache.lucene.util.IORunnable;

/**
 * Collects Lucene writes until the end of their command, so that several threads can share them. Writes of the same id
 * always run in the order they were added. Callers must hold the partition's lock.
 */
final class PendingWrites {
    private static final int MAX_WRITES = 2_000;
    private static final long MAX_BYTES = 4 << 20;

    /** A write counts as at least this large, since Lucene has work for each document. */
    private static final int MIN_WRITE_BYTES = 400;

    /** Less than this is not worth waking a thread for. */
    private static final int BYTES_PER_LANE = 16 << 10;

    /** The start of a load is indexed on one thread, because users expect a small load to keep its order. */
    private static final long BYTES_KEPT_IN_ORDER = 8 << 20;

    private static final Duration PAUSE_BETWEEN_LOADS = Duration.ofSeconds(1);

    /** The partitions of this process whose loads are being indexed on threads of their own. */
    private static final Cache<PendingWrites, Boolean> LOADING = CacheBuilder.newBuilder()
            .weakKeys()
            .expireAfterWrite(PAUSE_BETWEEN_LOADS)
            .build();

    private record Write(int idHash, IORunnable work) {}

    private final TaskExecutor threads;
    private final List<Write> writes = new ArrayList<>();
    private long bytes;
    private long bytesOfLoad;
    private long lastLoadNanos = System.nanoTime();

    PendingWrites(TaskExecutor threadPool) {
        this.threads = threadPool;
    }

    void add(String id, int size, IORunnable work) {
        writes.add(new Write(id.hashCode(), work));
        bytes += Math.max(size, MIN_WRITE_BYTES);
    }

    boolean isFull() {
        return writes.size() >= MAX_WRITES || bytes >= MAX_BYTES;
    }

    /**
     * Runs all writes and waits for them. If {@code mayShare} and they continue a long load, writes of different ids
     * reach Lucene in no particular order.
     */
    void run(boolean mayShare) throws IOException {
        int lanes = (int) Math.min(writes.size(), bytes / BYTES_PER_LANE);
        try {
            if (lanes > 1) {
                runPartOfLoad(mayShare ? lanes : 1);
            } else {
                runLane(0, 1);
            }
        } finally {
            writes.clear();
            bytes = 0;
        }
    }

    /** Works like {@link #run}, on a thread that indexes only this partition. */
    void runOnOwnThread(boolean mayShare) throws IOException {
        if (bytes >= 2 * BYTES_PER_LANE) {
            LOADING.put(this, true);
        }
        run(mayShare);
    }

    private void runPartOfLoad(int maxLanes) throws IOException {
        boolean hasPaused = System.nanoTime() - lastLoadNanos > PAUSE_BETWEEN_LOADS.toNanos();
        bytesOfLoad = bytes + (hasPaused ? 0 : bytesOfLoad);

        int lanes = bytesOfLoad > BYTES_KEPT_IN_ORDER && hasSpareProcessor() ? maxLanes : 1;
        threads.invokeAll(IntStream.range(0, lanes)
                .<Callable<Boolean>>mapToObj(lane -> () -> {
                    runLane(lane, lanes);
                    return true;
                })
                .toList());
        lastLoadNanos = System.nanoTime();
    }

    /** Each thread writes a segment of its own, which only adds work once every processor has a partition to index. */
    private static boolean hasSpareProcessor() {
        return Iterators.size(LOADING.asMap().keySet().iterator())
                < Runtime.getRuntime().availableProcessors();
    }

    private void runLane(int lane, int lanes) throws IOException {
        for (Write write : writes) {
            if (Math.floorMod(write.idHash(), lanes) == lane) {
                write.work().run();
            }
        }
    }
}
