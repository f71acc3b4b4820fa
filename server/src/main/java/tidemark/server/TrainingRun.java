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

/** A short life of a throwaway node. The launcher has the JVM watch one, and keep what it loaded for later starts. */
final class TrainingRun {
    private TrainingRun() {}

    static void run() throws StartupException, IOException, InterruptedException {
        NodeOptions options = new NodeOptions();
        options.data = Files.createTempDirectory("tidemark-rehearsal");
        options.httpPort = 0;
        options.redisPort = 0;
        options.kafkaPort = 0;
        // The user may have set credentials, and then expects no open port, however briefly.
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
