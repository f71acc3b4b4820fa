package tidemark.indexer;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.lucene.search.TaskExecutor;

/**
 * Creates the threads that share large indexing and refresh jobs. They exit when idle, so the pool needs no closing.
 */
final class IndexingThreadPool {
    static final int COUNT = Math.clamp(Runtime.getRuntime().availableProcessors() / 2, 1, 7);

    private IndexingThreadPool() {}

    static TaskExecutor start() {
        ThreadPoolExecutor threads = new ThreadPoolExecutor(
                COUNT,
                COUNT,
                10,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform().daemon().name("indexer-helper-", 1).factory());
        threads.allowCoreThreadTimeOut(true);
        return new TaskExecutor(threads);
    }
}
