package tidemark.server.faults;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** What a run has found. Each line goes to the terminal and to a file at once. Any thread may call. */
final class Report {
    private final Path file;
    private final Queue<String> violations = new ConcurrentLinkedQueue<>();
    private final Map<String, Long> counts = new TreeMap<>();

    Report(Path file) {
        this.file = file;
    }

    synchronized void note(String text) {
        String line = Instant.now().truncatedTo(ChronoUnit.MILLIS) + " " + text;
        System.out.println(line);
        try {
            Files.write(file, List.of(line), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void violation(String text) {
        violations.add(text);
        note("VIOLATION " + text);
    }

    synchronized void count(String what) {
        counts.merge(what, 1L, Long::sum);
    }

    synchronized String counts() {
        return counts.toString();
    }

    List<String> violations() {
        return List.copyOf(violations);
    }

    static String seconds(Duration time) {
        return String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1000.0);
    }
}
