package tidemark.server;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.server.node.DataFolder;
import tidemark.server.node.Node;
import tidemark.server.node.NodeSettings;
import tidemark.server.node.StartupException;

/** Runs a node until the process is told to stop, or the node fails. */
final class Foreground {
    private static final Logger LOG = LoggerFactory.getLogger(Foreground.class);

    /** What to do, and to print, once the node is ready. */
    interface Welcome {
        void run(Node node, PrintStream out) throws IOException, InterruptedException;
    }

    private Foreground() {}

    /** Returns only by throwing: after Ctrl-C, the process ends as soon as the node has stopped. */
    static void run(NodeSettings settings, Welcome welcome) throws StartupException, IOException, InterruptedException {
        Path log = DataFolder.logFile(settings.data());
        LogFile.open(log);
        Node node = Node.start(settings);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(node), "stop"));
        LOG.info("Ready at {}", node.url());
        boolean embedded = settings.kafka() instanceof NodeSettings.Kafka.Embedded;
        String redis = node.redisUrl().map(url -> "  Redis  " + url + "\n").orElse("");
        System.out.printf(
                """
                Tidemark is ready. Ctrl-C stops it.
                  REST   %s
                %s  Kafka  %s%s
                  Data   %s
                  Log    %s

                """, node.url(), redis, node.kafkaAddress(), embedded ? " (embedded)" : "", settings.data(), log);
        welcome.run(node, System.out);
        throw new IOException("the node has failed", node.failure().join());
    }

    private static void stop(Node node) {
        try {
            node.close();
            LOG.info("Stopped");
            System.out.println("Tidemark has stopped.");
        } catch (IOException | RuntimeException e) {
            LOG.error("Could not stop cleanly", e);
            System.err.println("tidemark: could not stop cleanly: " + Node.summary(e));
        }
    }
}
