package tidemark.server.broker;

import com.google.common.base.Stopwatch;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import kafka.server.BrokerServer;
import kafka.server.ControllerServer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.server.SharedServer;
import kafka.server.StandardFaultHandlerFactory;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.controller.ControllerRequestContext;
import org.apache.kafka.metadata.bootstrap.BootstrapMetadata;
import org.apache.kafka.metadata.properties.MetaPropertiesEnsemble;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.raft.QuorumConfig;
import org.apache.kafka.server.ServerSocketFactory;
import org.apache.kafka.server.common.MetadataVersion;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Tuple2;
import tidemark.api.access.Endpoint;
import tidemark.core.log.LogLimits;
import tidemark.core.log.Topics;
import tidemark.server.disk.DataFolder;
import tidemark.server.startup.PortCheck;
import tidemark.server.startup.StartupException;
import tidemark.topology.log.LocalBroker;

/**
 * A real Kafka broker and controller that run in this process and listen on loopback. The broker has no replicas, so it
 * syncs every append before it acknowledges it. The constructor starts both, and the caller must close them.
 */
public final class EmbeddedBroker implements AutoCloseable {
    static final String CONTROLLER = "CONTROLLER";

    private static final Logger LOG = LoggerFactory.getLogger(EmbeddedBroker.class);

    private static final String HOST = Endpoint.LOOPBACK.advertisedHost();
    private static final int NODE_ID = 1;
    private static final Duration ELECTION_TIMEOUT = Duration.ofMinutes(1);

    private final String address;
    private final ControllerServer controller;
    private final BrokerServer broker;

    public EmbeddedBroker(Path folder, int port, BrokerSecurity security, Topics topics)
            throws IOException, StartupException, InterruptedException {
        boolean isNew = Files.notExists(folder);
        if (isNew) {
            format(folder);
        }
        SegmentRepair repair = new SegmentRepair(folder, topics.commands());
        repair.beforeRecovery();
        address = HOST + ":" + port;
        String voter = HOST + ":" + PortCheck.checkFree(Endpoint.LOOPBACK, 0, "--kafka-port");
        KafkaConfig config = new KafkaConfig(config(folder, address, voter, security), false);
        BrokerClock clock = new BrokerClock();
        // KafkaRaftServer would assemble these parts, but it gives no access to its broker.
        Tuple2<MetaPropertiesEnsemble, BootstrapMetadata> stored = KafkaRaftServer.initializeLogDirs(config, LOG, "");
        SharedServer shared = new SharedServer(
                config,
                stored._1(),
                clock,
                new Metrics(),
                CompletableFuture.completedFuture(
                        QuorumConfig.parseVoterConnections(config.quorumConfig().voters())),
                List.of(),
                new StandardFaultHandlerFactory(),
                ServerSocketFactory.INSTANCE);
        broker = new BrokerServer(shared);
        controller = new ControllerServer(shared, KafkaRaftServer.configSchema(), stored._2());
        controller.startup();
        if (!isNew) {
            awaitLeadership();
            // After a kill, the controller would wait for the old broker's session to expire. The lock on the data
            // folder proves that the old broker is gone, so the wait is skipped.
            clock.skip(Duration.ofMillis(config.brokerSessionTimeoutMs() + 1));
        }
        broker.startup();
        repair.afterRecovery();
    }

    public String address() {
        return address;
    }

    public ExternalProducerBlocker outsideProducers(Topics topics) {
        return new ExternalProducerBlocker(broker.replicaManager(), topics);
    }

    public LocalBroker logs() {
        return new DirectLogAppender(broker.replicaManager());
    }

    @Override
    public void close() {
        broker.shutdown();
        controller.shutdown();
        broker.awaitShutdown();
        controller.awaitShutdown();
    }

    /** Waits until the controller is the leader and has started the brokers' session timers. */
    private void awaitLeadership() throws InterruptedException, StartupException {
        Stopwatch waited = Stopwatch.createStarted();
        while (!controller.controller().isActive()) {
            if (waited.elapsed().compareTo(ELECTION_TIMEOUT) > 0) {
                throw new StartupException("the embedded broker's controller did not start; the log may say why");
            }
            Thread.sleep(5);
        }
        // The controller handles events in order, so this call returns only after it has finished becoming the leader.
        controller
                .controller()
                .findAllTopicIds(new ControllerRequestContext(null, KafkaPrincipal.ANONYMOUS, OptionalLong.empty()))
                .join();
    }

    /** Formats a temporary folder and then renames it, so that a kill cannot leave the folder half formatted. */
    private static void format(Path folder) throws IOException {
        Path draft = folder.resolveSibling(folder.getFileName() + ".new");
        if (Files.exists(draft)) {
            MoreFiles.deleteRecursively(draft, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        DataFolder.makePrivate(draft);
        Formatter formatter = new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
                .setNodeId(NODE_ID)
                .setClusterId(Uuid.randomUuid().toString())
                .setControllerListenerName(CONTROLLER)
                .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                .setMetadataLogDirectory(draft.toString())
                .addDirectory(draft.toString());
        try {
            formatter.run();
        } catch (Exception e) {
            throw new IOException("could not prepare " + folder + " for Kafka", e);
        }
        Files.move(draft, folder, StandardCopyOption.ATOMIC_MOVE);
    }

    /**
     * Returns the length to which Kafka extends the two index files of each open segment. Its default of 10 MiB makes an
     * empty folder look half a gigabyte large. An existing segment must fit, at 12 bytes for each 4 KiB of records.
     */
    private static long indexFileBytes(Path folder) throws IOException {
        try (Stream<Path> segments =
                Files.find(folder, 2, (file, attributes) -> file.toString().endsWith(".log"))) {
            long largest = segments.mapToLong(file -> file.toFile().length())
                    .reduce(LogLimits.MAX_KAFKA_BATCH_BYTES, Math::max);
            return largest / 256;
        }
    }

    private static Map<String, Object> config(Path folder, String address, String controller, BrokerSecurity security)
            throws IOException {
        Map<String, Object> config = new HashMap<>(security.broker());
        String protocol = security.protocol().name;
        config.put("process.roles", "broker,controller");
        config.put("node.id", Integer.toString(NODE_ID));
        config.put("log.dirs", folder.toString());
        config.put("listeners", protocol + "://" + address + "," + CONTROLLER + "://" + controller);
        config.put("advertised.listeners", protocol + "://" + address);
        config.put("listener.security.protocol.map", protocol + ":" + protocol + "," + CONTROLLER + ":" + protocol);
        config.put("inter.broker.listener.name", protocol);
        config.put("controller.listener.names", CONTROLLER);
        config.put("controller.quorum.voters", NODE_ID + "@" + controller);

        // Every topic is synced. If only the commands were, a power cut could lose committed changelog records.
        config.put("log.flush.interval.messages", "1");
        // A single controller has no followers that need heartbeat records, so an idle node need not write.
        config.put("metadata.max.idle.interval.ms", "0");
        // By default, commands that have been trimmed would stay on disk for up to six minutes more.
        config.put("log.retention.check.interval.ms", "5000");
        config.put("log.initial.task.delay.ms", "5000");
        config.put("log.segment.delete.delay.ms", "10000");
        config.put("log.index.size.max.bytes", Long.toString(indexFileBytes(folder)));
        config.put("auto.create.topics.enable", "false");
        config.put("socket.request.max.bytes", Integer.toString(2 * LogLimits.MAX_KAFKA_BATCH_BYTES));
        config.put("socket.send.buffer.bytes", "-1");
        config.put("socket.receive.buffer.bytes", "-1");

        // Kafka's defaults are sized for a large cluster. A single broker needs far less.
        config.put("offsets.topic.num.partitions", "1");
        config.put("offsets.topic.replication.factor", "1");
        config.put("transaction.state.log.num.partitions", "1");
        config.put("transaction.state.log.replication.factor", "1");
        config.put("transaction.state.log.min.isr", "1");
        config.put("share.coordinator.state.topic.replication.factor", "1");
        config.put("share.coordinator.state.topic.min.isr", "1");
        config.put("group.initial.rebalance.delay.ms", "0");
        config.put("group.coordinator.append.linger.ms", "0");
        config.put("group.coordinator.threads", "1");
        config.put("log.cleaner.dedupe.buffer.size", Integer.toString(16 << 20));
        config.put("num.network.threads", "2");
        config.put("num.io.threads", "4");
        config.put("background.threads", "2");
        return config;
    }
}
