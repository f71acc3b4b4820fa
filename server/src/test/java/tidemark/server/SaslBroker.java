package tidemark.server;

import static org.apache.kafka.common.acl.AclOperation.ALTER_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.CREATE;
import static org.apache.kafka.common.acl.AclOperation.DELETE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.utils.Time;

/** A broker that asks for SASL. The user {@code tidemark} has the ACLs of docs/operations/security.md; {@code outsider} has none. */
public final class SaslBroker implements AutoCloseable {
    static final String PASSWORD = "kafka-hunter2";

    private static final String MODULE = "org.apache.kafka.common.security.plain.PlainLoginModule required ";
    private static final List<AclBinding> ACLS = List.of(
            allow(ResourceType.TOPIC, CREATE),
            allow(ResourceType.TOPIC, READ),
            allow(ResourceType.TOPIC, WRITE),
            allow(ResourceType.TOPIC, DELETE),
            allow(ResourceType.TOPIC, DESCRIBE_CONFIGS),
            allow(ResourceType.TOPIC, ALTER_CONFIGS),
            allow(ResourceType.GROUP, READ),
            allow(ResourceType.TRANSACTIONAL_ID, WRITE));

    private final String address = freeAddress();
    private final KafkaRaftServer server;

    SaslBroker(Path folder) throws IOException, ExecutionException, InterruptedException {
        Map<String, String> settings = settings(folder, address, freeAddress());
        BrokerFolder.prepare(settings, Uuid.randomUuid().toString());
        server = new KafkaRaftServer(new KafkaConfig(settings, false), Time.SYSTEM);
        server.startup();
        try (Admin admin = Admin.create(connection("root"))) {
            admin.createAcls(ACLS).all().get();
            await().until(() ->
                    admin.describeAcls(AclBindingFilter.ANY).values().get().containsAll(ACLS));
        }
    }

    public static Map<String, String> login(String user, String password) {
        return Map.of(
                "security.protocol", "SASL_PLAINTEXT",
                "sasl.mechanism", "PLAIN",
                "sasl.jaas.config", MODULE + "username=\"" + user + "\" password=\"" + password + "\";");
    }

    String address() {
        return address;
    }

    Map<String, Object> connection(String user) {
        Map<String, Object> connection = new HashMap<>(login(user, PASSWORD));
        connection.put("bootstrap.servers", address);
        return connection;
    }

    /** Revokes one topic operation from the user {@code tidemark}. */
    void revoke(AclOperation operation) throws ExecutionException, InterruptedException {
        AclBindingFilter acl = allow(ResourceType.TOPIC, operation).toFilter();
        try (Admin admin = Admin.create(connection("root"))) {
            admin.deleteAcls(List.of(acl)).all().get();
            await().until(() -> admin.describeAcls(acl).values().get().isEmpty());
        }
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }

    private static AclBinding allow(ResourceType type, AclOperation operation) {
        return new AclBinding(
                new ResourcePattern(type, "tidemark", PatternType.PREFIXED),
                new AccessControlEntry("User:tidemark", "*", operation, AclPermissionType.ALLOW));
    }

    private static Map<String, String> settings(Path folder, String address, String controller) {
        Map<String, String> settings = new HashMap<>();
        settings.put("process.roles", "broker,controller");
        settings.put("node.id", "1");
        settings.put("log.dirs", folder.toString());
        settings.put("listeners", "SASL://" + address + ",CONTROLLER://" + controller);
        settings.put("listener.security.protocol.map", "SASL:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT");
        settings.put("inter.broker.listener.name", "SASL");
        settings.put("controller.listener.names", "CONTROLLER");
        settings.put("controller.quorum.voters", "1@" + controller);
        settings.put("sasl.enabled.mechanisms", "PLAIN");
        settings.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
        settings.put(
                "listener.name.sasl.plain.sasl.jaas.config",
                MODULE
                        + "username=root password='?' user_root='?' user_tidemark='?' user_outsider='?';"
                                .replace("?", PASSWORD));
        settings.put("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
        settings.put("super.users", "User:root;User:ANONYMOUS");
        settings.put("offsets.topic.num.partitions", "1");
        settings.put("offsets.topic.replication.factor", "1");
        settings.put("transaction.state.log.num.partitions", "1");
        settings.put("transaction.state.log.replication.factor", "1");
        settings.put("transaction.state.log.min.isr", "1");
        settings.put("group.initial.rebalance.delay.ms", "0");
        settings.put("log.cleaner.dedupe.buffer.size", Integer.toString(2 << 20));
        return settings;
    }

    static String freeAddress() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return "127.0.0.1:" + socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
