package tidemark.server;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.util.UUID;
import tidemark.cli.demo.Demo;
import tidemark.server.disk.DataFolder;
import tidemark.server.node.Node;
import tidemark.server.node.NodeSettings;
import tidemark.server.startup.StartupException;

/**
 * Starts a temporary node, sends it some requests and stops it. The launcher runs this once so that the JVM can archive
 * the classes that it loads, which speeds up later starts.
 */
final class TrainingRun {
    private TrainingRun() {}

    static void run() throws StartupException, IOException, InterruptedException {
        NodeOptions options = new NodeOptions();
        options.data = Files.createTempDirectory("tidemark-rehearsal");
        options.httpPort = 0;
        options.redisPort = 0;
        options.kafkaPort = 0;
        // A user who has set credentials expects no unprotected port, even for a moment.
        options.accessOptions.credentials.apiKey = "rehearsal:" + UUID.randomUUID();
        NodeSettings settings = options.toSettings();
        LogFile.open(DataFolder.logFile(options.data), options.logLevel);
        try (Node node = Node.start(settings)) {
            Demo.exercise(
                    node.url(),
                    settings.access().httpClient(),
                    settings.access().credentials());
        } finally {
            MoreFiles.deleteRecursively(options.data, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }
}
