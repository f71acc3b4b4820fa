package tidemark.server;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** Prepares the files of a Kafka broker that runs as a process of its own, from the jars on the class path. */
public final class BrokerFolder {
    private BrokerFolder() {}

    /** Formats {@code log.dirs} if it is missing, and gives the arguments of {@code java} that run the broker. */
    public static List<String> prepare(Map<String, String> settings, String clusterId) throws IOException {
        Path folder = Path.of(settings.get("log.dirs"));
        if (Files.notExists(folder)) {
            format(folder, settings, clusterId);
        }
        Path file = folder.resolveSibling("server.properties");
        Files.write(file, Iterables.transform(settings.entrySet(), Object::toString));
        return List.of("-Dlogback.configurationFile=logback-broker.xml", "kafka.Kafka", file.toString());
    }

    private static void format(Path folder, Map<String, String> settings, String clusterId) throws IOException {
        try {
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
                    .setNodeId(Integer.parseInt(settings.get("node.id")))
                    .setClusterId(clusterId)
                    .setControllerListenerName(settings.get("controller.listener.names"))
                    .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                    .setMetadataLogDirectory(folder.toString())
                    .addDirectory(folder.toString())
                    .run();
        } catch (Exception e) {
            throw new IOException("could not format " + folder, e);
        }
    }
}
