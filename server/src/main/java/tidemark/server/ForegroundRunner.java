package tidemark.server;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import org.apache.kafka.common.utils.internals.Exit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.api.console.ConsoleRoutes;
import tidemark.core.cluster.Role;
import tidemark.server.disk.DataFolder;
import tidemark.server.disk.DiskSpaceMonitor;
import tidemark.server.node.Node;
import tidemark.server.node.NodeSettings;
import tidemark.server.startup.StartupException;

/** Runs a node until the process is told to stop, or the node fails. */
final class ForegroundRunner {
    private static final Logger LOG = LoggerFactory.getLogger(ForegroundRunner.class);

    /** Runs once the node is ready, and prints what the user can try next. */
    interface ReadyAction {
        void run(Node node, PrintStream out) throws IOException, InterruptedException;
    }

    private ForegroundRunner() {}

    /** Runs the node, and never returns normally. After Ctrl-C, the process ends as soon as the node has stopped. */
    static void run(NodeSettings settings, LogFile.Detail detail, ReadyAction onReady)
            throws StartupException, InterruptedException {
        // The embedded broker halts the process when it cannot write, and says why only in a log on that same disk.
        Exit.setHaltProcedure((status, message) -> {
            System.err.println("tidemark: the embedded broker has failed"
                    + (message == null ? "" : ": " + message)
                    + DiskSpaceMonitor.remarkOn(settings.data()));
            Runtime.getRuntime().halt(status);
        });
        try {
            serve(settings, detail, onReady);
        } catch (StartupException | IOException e) {
            String reason = e instanceof StartupException ? e.getMessage() : Node.summary(e);
            throw new StartupException(reason + DiskSpaceMonitor.remarkOn(settings.data()), e);
        }
    }

    private static void serve(NodeSettings settings, LogFile.Detail detail, ReadyAction onReady)
            throws StartupException, IOException, InterruptedException {
        DataFolder.prepare(settings.data());
        Path log = DataFolder.logFile(settings.data());
        LogFile.open(log, detail);
        LOG.info(
                "Starting with the roles {} on Java {}, with a heap of {} MiB and {} processors",
                settings.roles(),
                Runtime.version(),
                Runtime.getRuntime().maxMemory() >> 20,
                Runtime.getRuntime().availableProcessors());
        HeapTrimmer.start();
        Node node = Node.start(
                settings, open -> Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(open), "stop")));
        LOG.info("Ready at {}", node.url());
        boolean embedded = settings.kafka() instanceof NodeSettings.Kafka.Embedded;
        System.out.println("Tidemark is ready. Ctrl-C stops it.");
        if (settings.roles().contains(Role.API)) {
            print("Console", node.url().resolve(ConsoleRoutes.PATH));
        }
        print("REST", node.url());
        node.redisUrl().ifPresent(url -> print("Redis", url));
        print("Kafka", node.kafkaAddress() + (embedded ? " (embedded)" : ""));
        print("Data", settings.data());
        print("Log", log);
        onReady.run(node, System.out);
        throw new IOException("the node has failed", node.failure().join());
    }

    private static void print(String label, Object value) {
        System.out.printf("  %-8s %s%n", label, value);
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
