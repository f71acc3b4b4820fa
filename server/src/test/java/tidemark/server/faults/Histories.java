package tidemark.server.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import tidemark.server.faults.HistoryOperation.Step;

/**
 * Records the operations on a series of documents or keys, whose histories must be linearizable. Any thread may call.
 */
final class Histories {
    static final String NOT_LINEARIZABLE = "is not linearizable";

    private static final int NAMES_AT_ONCE = 8;
    /** Names are replaced in turn, which keeps each history short enough to search. */
    private static final int USES_PER_NEW_NAME = 100;

    private final Path folder;
    private final String noun;
    private final AtomicInteger uses = new AtomicInteger();
    private final Map<String, Queue<HistoryOperation>> histories = new ConcurrentHashMap<>();

    Histories(Path folder, String noun) {
        this.folder = folder;
        this.noun = noun;
    }

    String pick(Random random) {
        return noun + "-" + (uses.incrementAndGet() / USES_PER_NEW_NAME + random.nextInt(NAMES_AT_ONCE));
    }

    Set<String> names() {
        return Set.copyOf(histories.keySet());
    }

    /**
     * Call this as soon as the reply arrives. A refused step is not recorded, so the check fails if it had any effect.
     */
    void record(FaultClient client, String name, Step step, long start, ClassifiedReply reply) {
        if (reply.kind() != ClassifiedReply.Kind.REFUSED) {
            long end = reply.isAnswered() ? System.nanoTime() : HistoryOperation.NEVER;
            histories
                    .computeIfAbsent(name, first -> new ConcurrentLinkedQueue<>())
                    .add(new HistoryOperation(step, start, end, client.node() + " at " + Instant.now()));
        }
    }

    void check(Report report) {
        histories.forEach((name, history) -> {
            Path file = save(name, history);
            Linearizability.findUnexplained(history)
                    .ifPresent(
                            operation -> report.violation("%s %s at %s".formatted(file, NOT_LINEARIZABLE, operation)));
        });
        Map<String, Long> steps = histories.values().stream()
                .flatMap(Queue::stream)
                .collect(Collectors.groupingBy(
                        operation -> operation.isCertain()
                                ? operation.step().getClass().getSimpleName()
                                : "Unknown",
                        TreeMap::new,
                        Collectors.counting()));
        report.note("checked %d %s histories: %s".formatted(histories.size(), noun, steps));
        assertThat(steps).containsKeys("Saw", "Swapped");
    }

    private Path save(String name, Collection<HistoryOperation> history) {
        try {
            Path file = Files.createDirectories(folder).resolve(name + ".txt");
            return Files.write(file, Iterables.transform(history, HistoryOperation::toString));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
