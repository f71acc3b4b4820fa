package tidemark.server.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tidemark.server.AnonymousKafkaClient;
import tidemark.server.SaslBroker;
import tidemark.server.TestNode;
import tidemark.server.node.Node;

/** What the compose file promises apart from the faults: its brokers' credentials and entry point, and the nodes' health check. */
@Tag("slow")
class ComposeTest {
    @TempDir
    static Path folder;

    private static Testbed testbed;
    private static KafkaView kafka;

    @BeforeAll
    static void startTheBrokers() throws IOException, InterruptedException {
        testbed = new Testbed(folder, List.of());
        kafka = new KafkaView(testbed);
        for (Service broker : testbed.brokers()) {
            broker.start();
        }
        whileTheBrokersLive().until(kafka::hasEveryBroker);
    }

    @AfterAll
    static void stop() {
        kafka.close();
        testbed.close();
    }

    @Test
    void noListenerAnswersAClientWithoutCredentials() throws IOException {
        for (String broker : testbed.compose().brokers()) {
            for (int port : testbed.compose().portsOf(broker)) {
                assertThat(AnonymousKafkaClient.isAnsweredAt(testbed.network().addressOf(broker), port))
                        .as("%s:%d answers", broker, port)
                        .isFalse();
            }
        }
    }

    @Test
    void nobodySignsInAsTheProducerOfEventsUntilItHasAPassword() {
        Map<String, Object> connection = new HashMap<>(SaslBroker.login("events", ""));
        connection.put(
                "bootstrap.servers",
                testbed.network().addressOf(testbed.brokers().getFirst().name()) + ":9092");
        try (Admin admin = Admin.create(connection)) {
            assertThatThrownBy(() -> admin.listTopics().names().get())
                    .hasCauseInstanceOf(SaslAuthenticationException.class);
        }
    }

    @Test
    void theLeaderOfTheControllersRejoinsWhenItIsRestartedAtOnceOnAnEmptyDisk() throws Exception {
        createTopic("before");
        Service leader = whileTheBrokersLive().until(kafka::quorumLeader, Objects::nonNull);
        leader.kill();
        leader.awaitExit();
        leader.wipe();
        // The others are held until the empty one could have answered them, as it does on a machine that starts it
        // quickly.
        List<Service> others =
                testbed.brokers().stream().filter(broker -> broker != leader).toList();
        for (Service other : others) {
            other.signal("STOP");
        }
        leader.start();
        Path votes = leader.data().resolve("__cluster_metadata-0/quorum-state");
        Path output = leader.data().resolveSibling("output.log");
        whileTheBrokersLive()
                .until(() -> Files.exists(votes) || Files.readString(output).contains("has lost its disk"));
        boolean joinedTooSoon = Files.exists(votes);
        for (Service other : others) {
            other.signal("CONT");
        }

        whileTheBrokersLive()
                .until(() -> Files.exists(leader.data().resolve("before-0")) && kafka.hasEveryCopyInSync());
        assertThat(joinedTooSoon)
                .as("it could vote before the others had a leader")
                .isFalse();
    }

    @Test
    void theHealthCheckFailsOnRedAndKeepsThePasswordOutOfArguments(@TempDir Path scratch) throws Exception {
        String password = "hunter2\"\\$x'";
        // Without an indexer, the cluster is red.
        String flags = "--user=admin --password=" + password + " --http-port=0 --redis-port=0 --kafka-port=0"
                + " --partitions=1 --data=" + scratch.resolve("data");
        Path arguments = scratch.resolve("arguments");
        Path curl = Files.writeString(
                scratch.resolve("curl"),
                "#!/bin/sh\nprintf '%s\\n' \"$@\" >>'" + arguments + "'\nPATH=${PATH#*:} exec curl \"$@\"\n");
        Files.setPosixFilePermissions(curl, PosixFilePermissions.fromString("rwx------"));

        try (Node red = Node.start(TestNode.settingsOf(flags + " --roles=API,STORE"))) {
            assertThat(isHealthy(red.url(), password, scratch)).as("red").isFalse();
        }
        try (Node green = Node.start(TestNode.settingsOf(flags))) {
            await().until(() -> isHealthy(green.url(), password, scratch));
            assertThat(isHealthy(green.url(), "wrong", scratch)).isFalse();
        }
        assertThat(arguments).content().contains("_cluster/health").doesNotContain("hunter2", "Basic");
    }

    private static boolean isHealthy(URI node, String password, Path programs)
            throws IOException, InterruptedException {
        String check =
                testbed.compose().healthCheckOf(testbed.nodes().getFirst().name());
        assertThat(check).contains("http://127.0.0.1:9200/");
        ProcessBuilder shell = new ProcessBuilder("sh", "-c", check.replace("http://127.0.0.1:9200", node.toString()));
        shell.environment().putAll(Map.of("TIDEMARK_USER", "admin", "TIDEMARK_PASSWORD", password));
        shell.environment().compute("PATH", (name, path) -> programs + ":" + path);
        return shell.start().waitFor() == 0;
    }

    private static void createTopic(String name) throws ExecutionException, InterruptedException {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", testbed.bootstrapServers()))) {
            admin.createTopics(List.of(new NewTopic(name, 1, (short) 3))).all().get();
        }
    }

    private static ConditionFactory whileTheBrokersLive() {
        return await().atMost(Duration.ofMinutes(3))
                .pollInSameThread()
                .ignoreExceptions()
                .failFast(
                        "a broker ended by itself",
                        () -> testbed.brokers().stream().anyMatch(Service::hasDiedByItself));
    }
}
