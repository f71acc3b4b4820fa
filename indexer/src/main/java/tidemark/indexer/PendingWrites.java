package tidemark.indexer;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.lucene.search.TaskExecutor;
import org.apache.lucene.util.IORunnable;

/**
 * Collects Lucene writes until the end of their command, so that several threads can share them. Writes of the same id
 * always run in the order they were added.
 */
final class PendingWrites {
    private static final int MAX_WRITES = 2_000;
    private static final long MAX_BYTES = 4 << 20;

    /** Fewer writes than this are not worth waking a thread for. */
    private static final int WRITES_PER_LANE = 32;

    private record Write(int idHash, IORunnable work) {}

    private final TaskExecutor threads;
    private final List<Write> writes = new ArrayList<>();
    private long bytes;

    PendingWrites(TaskExecutor threadPool) {
        this.threads = threadPool;
    }

    void add(String id, int size, IORunnable work) {
        writes.add(new Write(id.hashCode(), work));
        bytes += size;
    }

    boolean isFull() {
        return writes.size() >= MAX_WRITES || bytes >= MAX_BYTES;
    }

    /**
     * Runs all writes and waits for them. If {@code shared}, writes of different ids reach Lucene in no particular
     * order.
     */
    void run(boolean shared) throws IOException {
        int lanes = shared ? writes.size() / WRITES_PER_LANE : 1;
        if (lanes <= 1) {
            runLane(0, 1);
        } else {
            threads.invokeAll(IntStream.range(0, lanes)
                    .<Callable<Boolean>>mapToObj(lane -> () -> {
                        runLane(lane, lanes);
                        return true;
                    })
                    .toList());
        }
        writes.clear();
        bytes = 0;
    }

    private void runLane(int lane, int lanes) throws IOException {
        for (Write write : writes) {
            if (Math.floorMod(write.idHash(), lanes) == lane) {
                write.work().run();
            }
        }
    }
}
