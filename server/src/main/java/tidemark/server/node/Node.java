package tidemark.server.node;

import com.google.common.base.Throwables;
import com.google.common.io.Closer;
import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.common.KafkaException;
import org.rocksdb.NativeLibraryLoader;
import tidemark.api.http.HttpServer;
import tidemark.api.rest.RestApi;
import tidemark.api.rest.cluster.NodeIdentity;
import tidemark.api.search.SearchCoordinator;
import tidemark.api.search.SearchLimits;
import tidemark.api.write.CatalogService;
import tidemark.api.write.IndexMaintenance;
import tidemark.api.write.WriteService;
import tidemark.core.shard.ShardOwners;
import tidemark.indexer.Indexer;
import tidemark.search.context.MemoryBudget;
import tidemark.search.field.IndexSchemas;
import tidemark.search.lookup.LocalShardLookup;
import tidemark.search.shard.LocalShardSearch;
import tidemark.search.shard.ShardReaders;
import tidemark.server.node.NodeSettings.Kafka;
import tidemark.topology.streams.CommandTrimmer;
import tidemark.topology.streams.LogTopics;
import tidemark.topology.streams.StreamsSettings;
import tidemark.topology.streams.StreamsShardOwners;

/**
 * One running Tidemark. It takes requests only once it has replayed its log and its search side has caught up. If a part
 * fails for good, {@link #failure} completes, and the owner of the node should close it. Closing stops the parts in the
 * reverse order of their start, so requests finish first and the broker stops last.
 */
public final class Node implements AutoCloseable {
    private static final Duration KAFKA_TIMEOUT = Duration.ofSeconds(15);
    private static final int SEARCH_SHARE_OF_HEAP = 4;

    private final Closer parts;
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
    private final String kafkaAddress;
    private final URI url;

    private Node(NodeSettings settings, Closer parts)
            throws StartupException, IOException, ExecutionException, InterruptedException {
        this.parts = parts;
        DataFolder data = parts.register(DataFolder.lock(settings.data()));
        Loopback.checkFree(settings.httpPort(), "--http-port");
        kafkaAddress = startKafka(settings.kafka(), data);
        // Left to itself, RocksDB would leave a copy of its library in the temporary folder at every kill.
        NativeLibraryLoader.getInstance().loadLibrary(data.nativeLibraries().toString());

        Map<String, Object> connection = connectionTo(kafkaAddress);
        Admin admin = connect(connection);
        LogTopics.Layout log = new LogTopics(admin, settings.topics()).prepare(settings.partitions());

        IndexSchemas schemas = new IndexSchemas();
        Indexer indexer = new Indexer(
                new Indexer.Settings(connection, settings.topics(), log.partitions(), data.lucene(log.id())),
                schemas,
                failure::complete);
        parts.register(indexer::close);
        boolean soleOwner = settings.kafka() instanceof Kafka.Embedded;
        StreamsShardOwners owners = new StreamsShardOwners(
                new StreamsSettings(connection, settings.topics(), log.partitions(), data.rocksDb(log.id()), soleOwner),
                failure::complete);
        parts.register(owners::close);
        parts.register(
                new CommandTrimmer(admin, settings.topics(), indexer::flushedPosition, settings.trimInterval())::close);
        awaitAll(log.partitions(), partition -> owners.isServing(partition) && indexer.isServing(partition));

        CatalogService catalogs = new CatalogService(owners);
        catalogs.finishDeletions();
        // A search right after a restart must show what the replay has just applied.
        new IndexMaintenance(owners, indexer)
                .refresh(List.copyOf(catalogs.current().indices()));
        WriteService writes = new WriteService(owners, indexer, catalogs);
        SearchCoordinator searches = startSearch(catalogs, owners, indexer, schemas);
        InetSocketAddress address = new InetSocketAddress(
                InetAddresses.forString(Loopback.HOST), Loopback.checkFree(settings.httpPort(), "--http-port"));
        NodeIdentity identity = new NodeIdentity(
                "node-" + address.getPort(),
                settings.topics().prefix(),
                log.id().toString(),
                address);
        RestApi api = new RestApi(
                identity, owners, indexer, new LocalShardLookup(indexer), schemas, catalogs, writes, searches);
        HttpServer http = new HttpServer(Loopback.HOST, address.getPort(), api.routes());
        parts.register(http::close);
        url = URI.create("http://" + Loopback.HOST + ":" + http.port());
    }

    /** Returns once the node is ready. If it cannot start, it stops whatever it had started. */
    public static Node start(NodeSettings settings) throws StartupException {
        Closer parts = Closer.create();
        try {
            return new Node(settings, parts);
        } catch (StartupException | IOException | ExecutionException | InterruptedException | RuntimeException e) {
            try {
                parts.close();
            } catch (IOException | RuntimeException also) {
                e.addSuppressed(also);
            }
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            throw e instanceof StartupException known ? known : new StartupException(summary(e), e);
        }
    }

    /** The deepest cause of a failure, in one line. */
    public static String summary(Throwable failure) {
        Throwable cause = Throwables.getRootCause(failure);
        String message = cause.getMessage();
        return message == null ? cause.toString() : message.lines().findFirst().orElse(cause.toString());
    }

    public URI url() {
        return url;
    }

    public String kafkaAddress() {
        return kafkaAddress;
    }

    public CompletableFuture<Throwable> failure() {
        return failure;
    }

    @Override
    public synchronized void close() throws IOException {
        parts.close();
    }

    private String startKafka(Kafka kafka, DataFolder data) throws StartupException, IOException {
        return switch (kafka) {
            case Kafka.Existing(String servers) -> servers;
            case Kafka.Embedded(int port) -> {
                EmbeddedBroker broker = new EmbeddedBroker(data.kafka(), Loopback.checkFree(port, "--kafka-port"));
                parts.register(broker::close);
                yield broker.address();
            }
        };
    }

    private SearchCoordinator startSearch(
            CatalogService catalogs, ShardOwners owners, ShardReaders readers, IndexSchemas schemas) {
        Runtime machine = Runtime.getRuntime();
        MemoryBudget budget = new MemoryBudget(machine.maxMemory() / SEARCH_SHARE_OF_HEAP);
        SearchCoordinator searches = new SearchCoordinator(
                catalogs,
                owners,
                new LocalShardSearch(readers, schemas, budget),
                budget,
                SearchLimits.forProcessors(machine.availableProcessors()),
                InstantSource.system());
        parts.register(searches::close);
        return searches;
    }

    private static Map<String, Object> connectionTo(String servers) {
        return Map.of(
                CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG,
                servers,
                // The operating system sizes socket buffers better than Kafka's small fixed defaults.
                CommonClientConfigs.SEND_BUFFER_CONFIG,
                -1,
                CommonClientConfigs.RECEIVE_BUFFER_CONFIG,
                -1,
                CommonClientConfigs.RETRY_BACKOFF_MS_CONFIG,
                20,
                CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG,
                "",
                CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG,
                false);
    }

    private Admin connect(Map<String, Object> connection) throws StartupException, InterruptedException {
        try {
            Admin admin = Admin.create(connection);
            parts.register(() -> admin.close(Duration.ZERO));
            admin.describeCluster(new DescribeClusterOptions().timeoutMs((int) KAFKA_TIMEOUT.toMillis()))
                    .nodes()
                    .get();
            return admin;
        } catch (ExecutionException | KafkaException e) {
            throw new StartupException("cannot reach Kafka at " + kafkaAddress + ": " + summary(e), e);
        }
    }

    /** Has no deadline: rebuilding from the log takes as long as there is data. */
    private void awaitAll(int partitions, IntPredicate isReady) throws ExecutionException, InterruptedException {
        while (!IntStream.range(0, partitions).allMatch(isReady)) {
            if (failure.isDone()) {
                throw new ExecutionException(failure.get());
            }
            Thread.sleep(10);
        }
    }
}
