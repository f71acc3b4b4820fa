package tidemark.server;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/**
 * Keeps the process from using much more memory than it needs. The parallel collector lets garbage pile up in the old
 * generation until the heap reaches its limit, so this class asks for a collection whenever that generation has
 * doubled.
 */
final class HeapTrimmer {
    private static final String OLD_GENERATION = "PS Old Gen";
    private static final Duration INTERVAL = Duration.ofSeconds(10);
    private static final long MIN_GROWTH_BYTES = 128 << 20;

    private HeapTrimmer() {}

    /** Starts a thread that runs until the process ends. Does nothing unless the parallel collector is in use. */
    // The task cannot fail.
    @SuppressWarnings("FutureReturnValueIgnored")
    static void start() {
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getName().equals(OLD_GENERATION)) {
                Executors.newSingleThreadScheduledExecutor(Thread.ofPlatform()
                                .daemon()
                                .name("heap-trimmer")
                                .factory())
                        .scheduleWithFixedDelay(
                                () -> trim(pool), INTERVAL.toSeconds(), INTERVAL.toSeconds(), TimeUnit.SECONDS);
            }
        }
    }

    private static void trim(MemoryPoolMXBean old) {
        long live = old.getCollectionUsage().getUsed();
        if (old.getUsage().getUsed() - live > Math.max(live, MIN_GROWTH_BYTES)) {
            System.gc();
        }
    }
}
