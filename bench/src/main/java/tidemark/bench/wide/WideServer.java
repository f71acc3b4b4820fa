package tidemark.bench.wide;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Scanner;
import tidemark.bench.client.TargetServer;

/**
 * A server under test, and which APIs it has.
 *
 * @param folder where the server keeps its data, if disk use is to be measured
 */
public record WideServer(TargetServer target, boolean isOpenSearch, boolean isTidemark, Optional<Path> folder) {
    public static WideServer probe(TargetServer target, Optional<Path> folder) {
        return new WideServer(
                target,
                target.call("GET", "/", "").at("/version/distribution").equals("opensearch"),
                target.call("GET", "/_cluster/overview", "").status() == 200,
                folder);
    }

    /** Returns the space that the data folder takes. Only {@code du} can tell how much of a sparse file is in use. */
    double megabytesOnDisk() {
        try {
            // A file that vanishes during the walk makes du complain, but it still gives the total.
            Process du = new ProcessBuilder(
                            "du", "-sk", folder.orElseThrow().toRealPath().toString())
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try (Scanner output = new Scanner(du.getInputStream(), UTF_8)) {
                return output.nextLong() * 1_024 / 1e6;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
