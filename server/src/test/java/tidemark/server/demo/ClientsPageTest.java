package tidemark.server.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tidemark.server.TestNode;

/** Compiles and runs the Java program of docs/guides/clients.md with the official client. */
class ClientsPageTest {
    @Test
    void theJavaProgramPrintsWhatThePageShows(@TempDir Path folder) throws IOException, InterruptedException {
        String page = Files.readString(Path.of("../docs/guides/clients.md"));
        String program = block(page, "java")
                .replace("http://localhost:9200", TestNode.rest().url().toString());
        Path source = Files.writeString(folder.resolve("Example.java"), program);
        Path output = folder.resolve("output");
        Path errors = folder.resolve("errors");

        Process java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "--class-path",
                        System.getProperty("java.class.path"),
                        source.toString())
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile())
                .start();
        try {
            assertThat(java.waitFor(2, TimeUnit.MINUTES)).as("ended in time").isTrue();
        } finally {
            java.destroyForcibly();
        }

        assertThat(java.exitValue()).as(Files.readString(errors)).isZero();
        // The logging library on the tests' class path may print lines of its own.
        assertThat(Files.readString(output)).contains(block(page, "text"));
    }

    private static String block(String page, String language) {
        Matcher block = Pattern.compile("```" + language + "\n([^`]*)```").matcher(page);
        assertThat(block.find()).as("the page has a block of " + language).isTrue();
        return block.group(1);
    }
}
