package tidemark.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tidemark.server.PlantedBug;

/** Runs many seeds. {@code bin/simulate} chooses them through the environment. */
class SimulationTest {
    private static final long FROM = Long.parseLong(System.getenv().getOrDefault("SIMULATION_FROM", "0"));
    private static final long SEEDS = Long.parseLong(System.getenv().getOrDefault("SIMULATION_SEEDS", "300"));
    private static final long SEEDS_TO_CATCH_A_BUG = 20_000;

    @Test
    void everyHistoryIsStrictlySerializableThroughFaults() {
        Consumer<String> trace = SEEDS == 1 ? System.out::println : line -> {};
        LongAdder faults = new LongAdder();

        // Seeds run one at a time, since two threads would wake each other's simulated threads through shared locks.
        long answered = Simulation.withoutLogs(() -> LongStream.range(FROM, FROM + SEEDS)
                .map(seed -> {
                    Simulation.Summary summary = Simulation.run(seed, trace);
                    faults.add(summary.faults());
                    return summary.answered();
                })
                .sum());

        System.out.printf("%d seeds passed, with %s faults and %d answered requests%n", SEEDS, faults, answered);
        assertThat(answered).isGreaterThanOrEqualTo(SEEDS);
    }

    @Test
    void aSeedAlwaysDoesTheSame() {
        Supplier<List<Simulation.Summary>> runs = () -> LongStream.range(0, 10)
                .mapToObj(seed -> Simulation.run(seed, line -> {}))
                .toList();

        assertThat(Simulation.withoutLogs(runs))
                .isEqualTo(Simulation.withoutLogs(runs))
                .doesNotHaveDuplicates();
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource
    void aPlantedBugIsCaught(PlantedBug bug, @TempDir Path folder) throws Exception {
        List<URL> classPath =
                new ArrayList<>(List.of(bug.compileInto(folder).toUri().toURL()));
        for (String entry : Splitter.on(File.pathSeparator).split(System.getProperty("java.class.path"))) {
            classPath.add(Path.of(entry).toUri().toURL());
        }
        try (URLClassLoader broken =
                new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            long seed = (long) broken.loadClass(Simulation.class.getName())
                    .getMethod("firstFailure", long.class, long.class)
                    .invoke(null, 0, SEEDS_TO_CATCH_A_BUG);

            assertThat(seed).as("the first seed that fails").isNotNegative();
            System.out.printf("%s was caught after %d seeds%n", bug, seed + 1);
        }
    }
}
