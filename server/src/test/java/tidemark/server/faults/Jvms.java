package tidemark.server.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.spi.ToolProvider;

/** Starts small JVMs quickly, since most of a run is spent waiting for restarts. */
final class Jvms {
    private static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

    private final Path folder;
    private final Set<String> kindsStarted = new HashSet<>();
    private final List<String> jars = new ArrayList<>();

    /** Classes in the {@code shadows} folders hide the product's. */
    Jvms(Path folder, List<Path> shadows) throws IOException {
        this.folder = Files.createDirectories(folder);
        shadows.forEach(this::add);
        Splitter.on(File.pathSeparator)
                .splitToStream(System.getProperty("java.class.path"))
                .map(Path::of)
                .filter(Files::exists)
                .forEach(this::add);
    }

    /** The first JVM of a kind leaves an archive of its classes for later ones, if it is stopped cleanly. */
    List<String> command(String kind) {
        return command(kind, jars);
    }

    /** For Kafka's own programs, which must run without the product's replacement for their clock. */
    List<String> kafkaCommand(String kind) {
        return command(
                kind,
                jars.stream()
                        .sorted(Comparator.comparing(jar -> !jar.contains("kafka-clients")))
                        .toList());
    }

    private List<String> command(String kind, List<String> classPath) {
        return List.of(
                JAVA.toString(),
                "-Xms128m",
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:+ExitOnOutOfMemoryError",
                "--enable-native-access=ALL-UNNAMED",
                archiveFlag(kind),
                "-cp",
                String.join(File.pathSeparator, classPath));
    }

    private String archiveFlag(String kind) {
        Path archive = folder.resolve(kind + ".jsa");
        return (kindsStarted.add(kind) ? "-XX:ArchiveClassesAtExit=" : "-XX:SharedArchiveFile=") + archive;
    }

    /** Only classes from jars can be archived. */
    private void add(Path entry) {
        Path jar = entry;
        if (Files.isDirectory(entry)) {
            jar = folder.resolve(jars.size() + ".jar");
            int status = ToolProvider.findFirst("jar")
                    .orElseThrow()
                    .run(System.out, System.err, "-c0f", jar.toString(), "-C", entry.toString(), ".");
            assertThat(status).as("packing %s", entry).isZero();
        }
        jars.add(jar.toString());
    }
}
