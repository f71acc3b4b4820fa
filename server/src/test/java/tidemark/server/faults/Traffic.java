package tidemark.server.faults;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Performs every activity against every node, on threads of its own, from when it is made until it is closed. */
final class Traffic implements AutoCloseable {
    private static final int MAX_PAUSE_MILLIS = 700;

    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final Thread.Builder users = Thread.ofVirtual();
    private final List<Thread> running = new ArrayList<>();
    private final Semaphore performed = new Semaphore(0);
    private final Report report;

    Traffic(List<FaultWorkload> workloads, List<FaultClient> clients, Random seeds, Report report) {
        this.report = report;
        for (FaultClient client : clients) {
            for (FaultWorkload workload : workloads) {
                for (FaultWorkload.Activity activity : workload.activities()) {
                    Random random = new Random(seeds.nextLong());
                    running.add(users.start(() -> repeat(activity, client, random)));
                }
            }
        }
    }

    /** Returns once about every user has been served again, so that the next fault does not strike an idle cluster. */
    void awaitFlow() throws InterruptedException {
        performed.drainPermits();
        performed.acquire(running.size());
    }

    /** Waits for the requests that are under way. */
    @Override
    public void close() {
        running.forEach(Thread::interrupt);
        running.forEach(Uninterruptibles::joinUninterruptibly);
        threads.close();
    }

    private void repeat(FaultWorkload.Activity activity, FaultClient client, Random random) {
        AtomicInteger underWay = new AtomicInteger();
        try {
            while (true) {
                long timeoutSeconds = 1L << underWay.incrementAndGet();
                Stopwatch taken = Stopwatch.createStarted();
                CountDownLatch done = new CountDownLatch(1);
                threads.execute(() -> {
                    try {
                        activity.perform(client, random);
                    } catch (RuntimeException | AssertionError e) {
                        report.violation("a workload failed: " + Throwables.getStackTraceAsString(e));
                    }
                    underWay.decrementAndGet();
                    performed.release();
                    done.countDown();
                });
                // A request that hangs keeps waiting for its answer, and does not delay the next one. Both waits grow
                // when answers are slow, so that a busy machine is not overloaded.
                if (done.await(timeoutSeconds, TimeUnit.SECONDS)) {
                    Thread.sleep(taken.elapsed().plusMillis(random.nextInt(MAX_PAUSE_MILLIS)));
                }
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }
}
