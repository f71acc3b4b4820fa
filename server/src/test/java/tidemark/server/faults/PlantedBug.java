package tidemark.server.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/** A broken stand-in for one class of the product, to show that the suite notices. */
final class PlantedBug {
    private static final String NO_BARRIER = """
            package tidemark.topology.streams;

            import java.util.concurrent.CompletableFuture;
            import java.util.function.Supplier;
            import tidemark.core.log.Answer;

            final class SharedBarrier {
                SharedBarrier(Supplier<CompletableFuture<Answer>> append) {}

                CompletableFuture<Answer> next() {
                    return CompletableFuture.completedFuture(new Answer.Applied());
                }
            }
            """;

    private PlantedBug() {}

    /** Gives a folder of classes with which an owner reads without making sure that it still is the owner. */
    static Path readsWithoutBarrier(Path folder) throws IOException {
        Path source = Files.writeString(Files.createDirectories(folder).resolve("SharedBarrier.java"), NO_BARRIER);
        String classPath = System.getProperty("java.class.path");
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-cp", classPath, "-d", folder.toString(), source.toString());
        assertThat(status).as("compiling the planted bug").isZero();
        return folder;
    }
}
