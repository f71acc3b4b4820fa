package tidemark.server.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;

/** Starts small JVMs quickly, since most of a run is spent waiting for restarts. */
final class Jvms {
    private static final Path TOOLS = Path.of(System.getProperty("java.home"), "bin");

    private final Path folder;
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

    /** JVMs of one kind share an archive of classes. */
    List<String> command(String kind) {
        return List.of(
                TOOLS.resolve("java").toString(),
                "-Xms128m",
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:+ExitOnOutOfMemoryError",
                "--enable-native-access=ALL-UNNAMED",
                Files.exists(archive(kind)) ? "-XX:SharedArchiveFile=" + archive(kind) : "-XX:+RecordDynamicDumpInfo",
                "-cp",
                String.join(File.pathSeparator, jars));
    }

    /** Saves the classes that a running JVM has loaded, for later ones of its kind. */
    void archiveClasses(String kind, long pid) throws IOException, InterruptedException {
        new ProcessBuilder(
                        TOOLS.resolve("jcmd").toString(),
                        Long.toString(pid),
                        "VM.cds",
                        "dynamic_dump",
                        archive(kind).toString())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(kind + ".log").toFile())
                .start()
                .waitFor();
    }

    private Path archive(String kind) {
        return folder.resolve(kind + ".jsa");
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
