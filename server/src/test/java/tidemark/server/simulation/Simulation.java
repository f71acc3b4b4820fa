package tidemark.server.simulation;

import ch.qos.logback.classic.Level;
import com.google.common.base.Throwables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Runs the simulation of one seed: a random cluster, random faults under load, a recovery, and the check of the history. */
public final class Simulation {
    private static final int FAULTY_MILLIS = 6_000;

    /** A few seeds have faults of this length, so that commands pass their deadlines and their answers are swept. */
    private static final int LONG_FAULT_MILLIS = 90_000;

    private static final Duration RECOVERY_LIMIT = Duration.ofMinutes(3);

    /** What a seed did. Two runs of a seed give equal summaries. */
    record Summary(long events, long faults, long answered, Map<String, List<Integer>> lists) {}

    private Simulation() {}

    /** Returns the first of the seeds that fails, or -1. It is called through a class loader that plants a bug. */
    public static long firstFailure(long from, long to) {
        return withoutLogs(() -> LongStream.range(from, to)
                .filter(seed -> {
                    try {
                        run(seed, line -> {});
                        return false;
                    } catch (AssertionError violation) {
                        System.out.println(violation.getMessage() + ": "
                                + Throwables.getRootCause(violation).getMessage());
                        return true;
                    }
                })
                .findFirst()
                .orElse(-1));
    }

    /** Thousands of simulated failovers would otherwise fill the output with warnings. */
    static <T> T withoutLogs(Supplier<T> work) {
        ch.qos.logback.classic.Logger logger = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("tidemark");
        Level usual = logger.getLevel();
        logger.setLevel(Level.OFF);
        try {
            return work.get();
        } finally {
            logger.setLevel(usual);
        }
    }

    @CanIgnoreReturnValue
    static Summary run(long seed, Consumer<String> trace) {
        try {
            return run(new EventLoop(seed, trace));
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(
                    "seed " + seed + " fails; replay it with bin/simulate --from " + seed + " --seeds 1", e);
        }
    }

    private static Summary run(EventLoop loop) {
        SimulatedCluster cluster = new SimulatedCluster(
                loop,
                loop.random.nextInt(1, 4),
                loop.pick(List.of(1, 2, 2, 3, 3)),
                loop.random.nextInt(2),
                loop.chance(0.2));
        cluster.call(cluster.nodes().getFirst(), RECOVERY_LIMIT, AppendWorkload::createIndex);
        AppendWorkload workload = new AppendWorkload(cluster);
        cluster.onEveryNode(workload::runOn);

        List<SimulatedFault> kinds = Stream.generate(() -> loop.pick(List.of(SimulatedFault.values())))
                .limit(3)
                .toList();
        int faults = loop.random.nextInt(1, 7);
        List<Integer> lengths = List.of(300, 2_000, 4_000, loop.chance(0.03) ? LONG_FAULT_MILLIS : 10_000);
        long lastEnd = 0;
        for (int i = 0; i < faults; i++) {
            long start = loop.between(0, FAULTY_MILLIS);
            long length = loop.between(0, loop.pick(lengths));
            lastEnd = Math.max(lastEnd, start + length);
            loop.after(start, () -> loop.pick(kinds).inject(cluster, loop.pick(cluster.nodes()), length));
        }
        loop.runFor(Duration.ofNanos(lastEnd).plusMillis(1_500));
        workload.stop();

        Map<String, List<Integer>> lists = readAfterRecovery(cluster, workload);
        workload.history.check(lists);
        return new Summary(loop.eventCount(), faults, workload.history.answered(), lists);
    }

    private static Map<String, List<Integer>> readAfterRecovery(SimulatedCluster cluster, AppendWorkload workload) {
        EventLoop loop = cluster.loop;
        long deadline = loop.now() + RECOVERY_LIMIT.toNanos();
        BooleanSupplier isQuiet = () -> workload.isIdle() && cluster.isWhole();
        while (loop.runUntil(isQuiet, Duration.ofNanos(deadline - loop.now())) && loop.now() < deadline) {
            Optional<Map<String, List<Integer>>> lists =
                    cluster.call(loop.pick(cluster.nodes()), RECOVERY_LIMIT, workload::writeAndReadAll);
            if (lists.isPresent()) {
                return lists.get();
            }
        }
        throw new AssertionError("the cluster did not recover within " + RECOVERY_LIMIT);
    }
}
