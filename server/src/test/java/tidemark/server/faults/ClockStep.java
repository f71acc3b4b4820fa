package tidemark.server.faults;

import com.google.common.base.Splitter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** Says whose wall clock is set wrong, and by how many seconds. Its text form is like {@code node:-28800}. */
record ClockStep(Target target, Duration offset) {
    private static final List<Duration> SIZES =
            List.of(Duration.ofSeconds(20), Duration.ofMinutes(10), Duration.ofHours(8), Duration.ofDays(21));

    enum Target {
        /** A running owner. */
        NODE,
        /** An owner that is killed, and starts with the wrong clock. */
        STARTING_NODE,
        /** The leader of a partition of the commands. */
        BROKER,
        /** All three nodes and all three brokers, as when they share a machine. */
        ALL
    }

    static ClockStep parse(String text) {
        List<String> parts = Splitter.on(':').splitToList(text);
        return new ClockStep(
                Target.valueOf(parts.getFirst().toUpperCase(Locale.ROOT)),
                Duration.ofSeconds(Long.parseLong(parts.getLast())));
    }

    /** Every target with every size in both directions. */
    static List<ClockStep> shuffled(Random random) {
        List<ClockStep> steps = new ArrayList<>();
        for (Target target : Target.values()) {
            for (Duration size : SIZES) {
                steps.add(new ClockStep(target, size));
                steps.add(new ClockStep(target, size.negated()));
            }
        }
        Collections.shuffle(steps, random);
        return steps;
    }

    @Override
    public String toString() {
        return target.name().toLowerCase(Locale.ROOT) + ":" + offset.toSeconds();
    }
}
