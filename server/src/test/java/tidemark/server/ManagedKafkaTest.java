package tidemark.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.server.policy.CreateTopicPolicy;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tidemark.core.cluster.Role;
import tidemark.core.log.Topics;
import tidemark.server.node.Node;
import tidemark.server.node.NodeSettings;
import tidemark.server.startup.StartupException;

/** Runs nodes on managed brokers, which may be down, limit the size of messages, and withhold ACLs. */
@Tag("slow")
class ManagedKafkaTest {
    private static final int MIB = 1 << 20;
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final Topics TOPICS = new Topics("tidemark");

    @TempDir
    Path folder;

    private final List<KafkaRaftServer> brokers = new ArrayList<>();
    private final String clusterId = Uuid.randomUuid().toString();
    private final List<String> addresses =
            Stream.generate(SaslBroker::freeAddress).distinct().limit(6).toList();

    /** Refuses topics that allow messages over 8 MiB, as managed Kafka services do. */
    public static final class MessageCap implements CreateTopicPolicy {
        @Override
        public void validate(RequestMetadata topic) {
            if (Integer.parseInt(topic.configs().getOrDefault("max.message.bytes", "0")) > 8 * MIB) {
                throw new PolicyViolationException("max.message.bytes may be 8 MiB at most");
            }
        }

        @Override
        public void configure(Map<String, ?> settings) {}

        @Override
        public void close() {}
    }

    @AfterEach
    void stopBrokers() {
        brokers.stream()
                .map(broker -> CompletableFuture.runAsync(broker::shutdown, Thread::startVirtualThread))
                .toList()
                .forEach(CompletableFuture::join);
    }

    @Test
    void aFirstStartWithoutTheThirdBrokerIsYellowUntilItsCopiesAreMade() throws Exception {
        startBrokers(0, 1);
        try (Node node = start(new NodeSettings.Kafka.Existing(addresses.getFirst()));
                Admin admin = Admin.create(Map.of("bootstrap.servers", addresses.getFirst()))) {
            Rest rest = new Rest(node.url());
            rest.put("/homes", "{'mappings': {'dynamic': false}}").expect(200);
            rest.put("/homes/_doc/1", "{'a': '" + "x".repeat(7 * MIB - 100) + "'}")
                    .expect(201);
            rest.put("/homes/_doc/2", "{'a': '" + "x".repeat(7 * MIB) + "'}").expect(413);
            JsonNode health = rest.get("/_cluster/health").json();
            assertThat(health.path("status").asText()).isEqualTo("yellow");
            assertThat(health.path("reasons").toString()).contains("2 of its 3 replicas");

            startBrokers(2);

            rest.get("/_cluster/health?wait_for_status=green&timeout=55s").expect(200);
            assertThat(admin.describeTopics(List.of(TOPICS.commands(), TOPICS.documents(), TOPICS.writes()))
                            .allTopicNames()
                            .get()
                            .values())
                    .allMatch(topic -> topic.partitions().getFirst().replicas().size() == 3);
            rest.get("/homes/_doc/1?_source=false").expect(200);
        }
    }

    @Test
    void withoutTheAclToRepairASettingTheStartNamesItAndTheCommandThatSetsIt() throws Exception {
        try (SaslBroker broker = new SaslBroker(folder.resolve("kafka"));
                Admin root = Admin.create(broker.connection("root"))) {
            NodeSettings.Kafka kafka = new NodeSettings.Kafka.Existing(broker.address(), broker.connection("tidemark"));
            broker.revoke(AclOperation.ALTER_CONFIGS);
            try (Node node = start(kafka)) {
                Rest rest = new Rest(node.url());
                assertThat(rest.put("/_cluster/settings", "{'persistent': {'history.retention': '1d'}}")
                                .expect(400)
                                .text())
                        .contains("AlterConfigs");
                assertThat(rest.get("/_cluster/settings").at("/persistent")).isEmpty();
            }
            ConfigResource commands = new ConfigResource(ConfigResource.Type.TOPIC, TOPICS.commands());
            AlterConfigOp inherit = new AlterConfigOp(new ConfigEntry("retention.ms", ""), AlterConfigOp.OpType.DELETE);
            root.incrementalAlterConfigs(Map.of(commands, List.of(inherit)))
                    .all()
                    .get();
            await().atMost(TIMEOUT)
                    .until(() -> root.describeConfigs(List.of(commands))
                            .all()
                            .get()
                            .get(commands)
                            .get("retention.ms")
                            .isDefault());

            assertThatThrownBy(() -> start(kafka).close())
                    .hasMessageContaining("AlterConfigs")
                    .hasMessageEndingWith("--alter --topic tidemark.commands --add-config retention.ms=-1");
        }
    }

    private Node start(NodeSettings.Kafka kafka) throws StartupException {
        return Node.start(TestNode.settings(folder.resolve("node"), kafka, TOPICS.prefix(), 1, "main", Role.values()));
    }

    /** The brokers start in parallel, because none finishes starting without a majority of the controllers. */
    private void startBrokers(int... ids) throws IOException {
        List<CompletableFuture<Void>> starts = new ArrayList<>();
        for (int id : ids) {
            Map<String, String> settings = settings(id);
            Files.createDirectories(folder.resolve("broker" + id));
            BrokerFolder.prepare(settings, clusterId);
            KafkaRaftServer broker = new KafkaRaftServer(new KafkaConfig(settings, false), Time.SYSTEM);
            brokers.add(broker);
            starts.add(CompletableFuture.runAsync(
                    broker::startup, task -> Thread.ofPlatform().start(task)));
        }
        starts.forEach(CompletableFuture::join);
    }

    private Map<String, String> settings(int id) {
        Map<String, String> settings = new HashMap<>();
        settings.put("process.roles", "broker,controller");
        settings.put("node.id", Integer.toString(id));
        settings.put("log.dirs", folder.resolve("broker" + id).resolve("data").toString());
        settings.put("listeners", "PLAINTEXT://" + addresses.get(id) + ",CONTROLLER://" + addresses.get(3 + id));
        settings.put("controller.listener.names", "CONTROLLER");
        settings.put(
                "controller.quorum.voters",
                "0@%s,1@%s,2@%s".formatted(addresses.subList(3, 6).toArray()));
        settings.put("create.topic.policy.class.name", MessageCap.class.getName());
        settings.put("controlled.shutdown.enable", "false");
        settings.put("offsets.topic.num.partitions", "1");
        settings.put("offsets.topic.replication.factor", "2");
        settings.put("transaction.state.log.num.partitions", "1");
        settings.put("transaction.state.log.replication.factor", "2");
        settings.put("group.initial.rebalance.delay.ms", "0");
        settings.put("log.cleaner.dedupe.buffer.size", Integer.toString(2 << 20));
        return settings;
    }
}
