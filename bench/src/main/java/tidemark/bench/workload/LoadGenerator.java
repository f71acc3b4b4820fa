package tidemark.bench.workload;

import com.google.common.base.Stopwatch;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import tidemark.bench.client.BenchConnection;
import tidemark.bench.client.TargetServer;

/**
 * Generates closed-loop load: each client has a thread and a connection, and starts an operation as soon as its last
 * has ended.
 *
 * @param goesOn asked before each operation, with its number; once it has said no, it must keep saying so
 */
public record LoadGenerator(TargetServer server, int clients, LongPredicate goesOn) {
    /** Operations are numbered from 0 without gaps, across all clients. */
    public record Turn(int client, long number) {}

    public interface Operation {
        void run(BenchConnection connection, Turn turn);
    }

    public static LoadGenerator of(TargetServer server, int clients, long operations) {
        return new LoadGenerator(server, clients, number -> number < operations);
    }

    /** Returns a load that lasts for the given time from this call. It makes at least one operation. */
    static LoadGenerator lasting(TargetServer server, int clients, Duration time) {
        long end = System.nanoTime() + time.toNanos();
        return new LoadGenerator(server, clients, number -> number == 0 || System.nanoTime() - end < 0);
    }

    /**
     * Runs the load. The first failure stops all clients, and is thrown as the cause of a {@code CompletionException}.
     */
    @CanIgnoreReturnValue
    public LoadTiming run(Operation operation) {
        AtomicLong next = new AtomicLong();
        AtomicBoolean failed = new AtomicBoolean();
        Stopwatch clock = Stopwatch.createStarted();
        try (ExecutorService threads = Executors.newFixedThreadPool(clients)) {
            List<CompletableFuture<Histogram>> running = IntStream.range(0, clients)
                    .mapToObj(client ->
                            CompletableFuture.supplyAsync(() -> serve(client, operation, next, failed), threads))
                    .toList();
            Histogram all = new Histogram(3);
            running.forEach(client -> all.add(client.join()));
            return new LoadTiming(clock.elapsed(), all);
        }
    }

    private Histogram serve(int client, Operation operation, AtomicLong next, AtomicBoolean failed) {
        Histogram nanos = new Histogram(3);
        try (BenchConnection connection = server.connect()) {
            for (long number = next.get(); !failed.get() && goesOn.test(number); number = next.get()) {
                if (next.compareAndSet(number, number + 1)) {
                    long start = System.nanoTime();
                    operation.run(connection, new Turn(client, number));
                    nanos.recordValue(System.nanoTime() - start);
                }
            }
            return nanos;
        } catch (RuntimeException e) {
            failed.set(true);
            throw e;
        }
    }
}
