package tidemark.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Suppliers;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.kafka.common.Uuid;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.kafka.KafkaContainer;

/**
 * A Kafka broker with its stock settings, outside the JVM: in a container where Docker runs, and otherwise a process
 * started from the Kafka jars. The tests of a JVM share it, each under a topic prefix of its own. It ends with the JVM.
 */
public final class OutsideKafka {
    private static final Supplier<String> ADDRESS = Suppliers.memoize(OutsideKafka::start);

    private OutsideKafka() {}

    public static String address() {
        return ADDRESS.get();
    }

    private static String start() {
        try {
            return DockerClientFactory.instance().isDockerAvailable() ? startContainer() : startProcess();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Testcontainers removes it when the JVM has ended. */
    private static String startContainer() {
        KafkaContainer container = new KafkaContainer("apache/kafka:4.4.0");
        container.start();
        return container.getBootstrapServers();
    }

    private static String startProcess() throws IOException {
        Path folder = Files.createTempDirectory("tidemark-kafka");
        String address;
        String controller;
        try (ServerSocket first = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
                ServerSocket second = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            address = "127.0.0.1:" + first.getLocalPort();
            controller = "127.0.0.1:" + second.getLocalPort();
        }
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(BrokerFolder.prepare(
                settings(folder, address, controller), Uuid.randomUuid().toString()));
        Path output = folder.resolve("output.log");
        Process broker = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> remove(broker, folder)));
        await().atMost(Duration.ofMinutes(3))
                .until(() -> !broker.isAlive() || Files.readString(output).contains("Kafka Server started"));
        assertThat(broker.isAlive()).as(Files.readString(output)).isTrue();
        return address;
    }

    /** These settings match the container's, and are only those that a single broker needs. */
    private static Map<String, String> settings(Path folder, String address, String controller) {
        Map<String, String> settings = new TreeMap<>();
        settings.put("process.roles", "broker,controller");
        settings.put("node.id", "1");
        settings.put("log.dirs", folder.resolve("data").toString());
        settings.put("listeners", "PLAINTEXT://" + address + ",CONTROLLER://" + controller);
        settings.put("controller.listener.names", "CONTROLLER");
        settings.put("controller.quorum.voters", "1@" + controller);
        settings.put("offsets.topic.replication.factor", "1");
        settings.put("offsets.topic.num.partitions", "1");
        settings.put("transaction.state.log.replication.factor", "1");
        settings.put("transaction.state.log.min.isr", "1");
        settings.put("group.initial.rebalance.delay.ms", "0");
        return settings;
    }

    private static void remove(Process broker, Path folder) {
        broker.destroyForcibly().onExit().join();
        try {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
