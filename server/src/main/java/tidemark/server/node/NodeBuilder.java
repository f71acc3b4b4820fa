package tidemark.server.node;

import com.google.common.collect.ImmutableList;
import com.google.common.io.Closer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.rocksdb.NativeLibraryLoader;
import tidemark.api.access.Credentials;
import tidemark.api.access.Endpoint;
import tidemark.api.changes.ChangeFeed;
import tidemark.api.changes.Changelog;
import tidemark.api.console.ConsoleRoutes;
import tidemark.api.events.EventIntake;
import tidemark.api.events.EventSettings;
import tidemark.api.http.Gate;
import tidemark.api.http.HttpServer;
import tidemark.api.http.Route;
import tidemark.api.redis.RedisServer;
import tidemark.api.remap.RemapDriver;
import tidemark.api.remap.RemapService;
import tidemark.api.rest.RestApi;
import tidemark.api.rest.cluster.NodeIdentity;
import tidemark.api.search.SearchCoordinator;
import tidemark.api.search.SearchLimits;
import tidemark.api.search.ViewHolder;
import tidemark.api.search.ViewRelay;
import tidemark.api.write.CatalogService;
import tidemark.api.write.ExecService;
import tidemark.api.write.Journals;
import tidemark.api.write.WriteService;
import tidemark.core.backup.Cuts;
import tidemark.core.cluster.Cluster;
import tidemark.core.cluster.ClusterView;
import tidemark.core.cluster.NodeInfo;
import tidemark.core.cluster.NodeStatus;
import tidemark.core.cluster.Role;
import tidemark.core.cluster.WriteCounts;
import tidemark.core.log.CatalogEntries;
import tidemark.core.shard.IndexerNode;
import tidemark.core.shard.OwnerNode;
import tidemark.core.shard.RecentChanges;
import tidemark.indexer.Indexer;
import tidemark.search.context.MemoryBudget;
import tidemark.search.field.IndexSchemas;
import tidemark.search.lookup.LocalShardLookup;
import tidemark.search.lookup.ShardLookup;
import tidemark.search.shard.Leases;
import tidemark.search.shard.LocalShardSearch;
import tidemark.search.shard.ShardSearch;
import tidemark.server.cluster.Directory;
import tidemark.server.cluster.Failover;
import tidemark.server.cluster.LogWatch;
import tidemark.server.cluster.Membership;
import tidemark.server.cluster.Pins;
import tidemark.server.cluster.RoutedCuts;
import tidemark.server.cluster.RoutedIndexers;
import tidemark.server.cluster.RoutedOwners;
import tidemark.server.cluster.RoutedSearch;
import tidemark.server.cluster.RoutedViews;
import tidemark.server.cluster.StatusSource;
import tidemark.server.monitor.Monitor;
import tidemark.server.node.NodeSettings.Kafka;
import tidemark.server.remote.LocalServices;
import tidemark.server.remote.NodeTrust;
import tidemark.server.remote.RemoteServices;
import tidemark.topology.streams.CommandTrimmer;
import tidemark.topology.streams.LogTopics;
import tidemark.topology.streams.StaleStores;
import tidemark.topology.streams.StreamsOwner;
import tidemark.topology.streams.StreamsSettings;

/** Starts the parts that a node's roles need, in order, and registers each with {@code parts} to be closed. */
final class NodeBuilder {
    private static final int SEARCH_SHARE_OF_HEAP = 4;
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);

    /** All that a node without the api role answers to clients. */
    private static final Set<String> MONITORING_PATHS = Set.of("/", "/_cluster/health");

    private final NodeSettings settings;
    private final Closer parts;
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
    private final LocalServices services = new LocalServices();
    private final IndexSchemas schemas = new IndexSchemas();
    private final MemoryBudget searchMemory =
            new MemoryBudget(Runtime.getRuntime().maxMemory() / SEARCH_SHARE_OF_HEAP);
    private final Endpoint endpoint;
    private final Credentials credentials;
    private final NodeTrust trust;
    private final DataFolder data;
    private final KafkaAccess kafka;
    private final LogTopics.Layout log;
    private final NodeInfo self;

    NodeBuilder(NodeSettings settings, Closer parts)
            throws StartupException, IOException, ExecutionException, InterruptedException {
        this.settings = settings;
        this.parts = parts;
        endpoint = settings.access().endpoint();
        credentials = settings.access().credentials();
        trust = NodeTrust.of(settings.access().clusterSecret(), credentials, InstantSource.system());
        data = parts.register(DataFolder.lock(settings.data()));
        Ports.checkFree(endpoint, settings.httpPort(), "--http-port");
        if (settings.roles().contains(Role.API)) {
            Ports.checkFree(endpoint, settings.redisPort(), "--redis-port");
        }
        kafka = KafkaAccess.open(settings.kafka(), data, parts);
        log = new LogTopics(kafka.admin(), settings.topics()).prepare(settings.partitions(), settings.history());
        int port = Ports.checkFree(endpoint, settings.httpPort(), "--http-port");
        self = new NodeInfo(
                settings.name().orElse("node-" + port),
                log.id(),
                UUID.randomUUID(),
                endpoint.url("http", port),
                settings.roles(),
                settings.replicaSet());
    }

    Node start() throws IOException, ExecutionException, InterruptedException {
        Membership membership =
                new Membership(kafka.connection(), kafka.admin(), settings.topics(), self.url(), failure::complete);
        parts.register(membership::close);
        StreamsOwner owner = self.has(Role.STORE) ? startOwner() : null;
        Indexer indexer = self.has(Role.INDEXER) ? startIndexer(owner == null ? RecentChanges.NONE : owner) : null;
        services.offer(
                StatusSource.class,
                () -> new NodeStatus(
                        self,
                        owner == null ? Map.of() : owner.owned(),
                        owner == null ? Set.of() : owner.standbys(),
                        indexer == null ? Map.of() : indexer.copies(),
                        owner == null ? WriteCounts.NONE : owner.writeCounts()));
        Directory directory = startDirectory(membership, owner);
        if (owner != null) {
            parts.register(
                    new CommandTrimmer(kafka.admin(), settings.topics(), directory, settings.trimInterval())::close);
        }

        Failover failover = new Failover(directory);
        parts.register(failover::close);
        RoutedOwners owners = new RoutedOwners(log.partitions(), directory, failover, owner);
        if (owner != null) {
            owner.recoverTransactionsThrough(owners);
        }
        CatalogService catalogs = new CatalogService(owners);
        ChangeFeed feed = new ChangeFeed(
                new Changelog(kafka.connection(), log.id(), settings.topics().documents(), log.partitions(), log.history()),
                owners);
        parts.register(feed::close);
        FrontDoor door = new FrontDoor();
        Monitor monitor = new Monitor(
                directory, services.get(StatusSource.class), log.partitions(), settings.data(), settings.slowRequest());
        List<Route> routes = ImmutableList.<Route>builder()
                .add(services.route(trust))
                .add(monitor.metricsRoute())
                .addAll(self.has(Role.API) ? List.of(ConsoleRoutes.route()) : List.of())
                .addAll(door.guard(clientRoutes(directory, failover, owners, catalogs, feed)))
                .build();
        Gate gate = new Gate(credentials, token -> trust.accepts(token, self.url()));
        parts.register(new HttpServer(endpoint, self.url().getPort(), gate, routes, monitor::observe)::close);
        parts.register(feed::endWaits);

        awaitOwnRoles(directory);
        if (owner != null) {
            catalogs.finishDeletions();
            RemapDriver remaps = new RemapDriver(
                    new RemapService(catalogs, new RoutedIndexers(directory, failover)),
                    owners,
                    () -> owner.isServing(CatalogEntries.PARTITION));
            parts.register(remaps::close);
            owner.watchCatalog(remaps::wake);
        }
        door.open();
        Optional<URI> redisUrl = self.has(Role.API)
                ? Optional.of(startRedis(
                        owners, new ExecService(directory, owners, new RoutedIndexers(directory, failover), catalogs)))
                : Optional.empty();
        if (self.has(Role.API)) {
            startEvents(directory, owners, new RoutedIndexers(directory, failover), catalogs);
        }
        return new Node(self.url(), redisUrl, kafka.address(), failure, parts);
    }

    private URI startRedis(RoutedOwners owners, ExecService documents) throws IOException {
        Optional<RedisServer.Login> login =
                credentials.areRequired() ? Optional.of(credentials::accepts) : Optional.empty();
        RedisServer redis =
                new RedisServer(endpoint.sockets(), endpoint.at(settings.redisPort()), login, owners, documents);
        parts.register(redis::close);
        redis.start();
        return endpoint.url("redis", redis.port());
    }

    private void startEvents(Cluster cluster, RoutedOwners owners, RoutedIndexers indexers, CatalogService catalogs) {
        EventSettings events =
                new EventSettings(kafka.connection(), kafka.admin(), settings.topics(), settings.trimInterval());
        parts.register(new EventIntake(events, Journals.over(cluster, owners, indexers, catalogs), indexers)::close);
    }

    private Indexer startIndexer(RecentChanges recent) throws IOException {
        Path folder = data.lucene(log.id());
        Indexer indexer = new Indexer(
                new Indexer.Settings(
                        kafka.connection(),
                        settings.topics(),
                        self.replicaSet(),
                        DataFolder.memberIdOf(folder),
                        folder,
                        log.history()),
                schemas,
                recent,
                failure::complete);
        parts.register(indexer::close);
        services.offer(IndexerNode.class, indexer);
        services.offer(ShardLookup.class, new LocalShardLookup(indexer));
        LocalShardSearch shards = new LocalShardSearch(indexer, schemas, searchMemory);
        services.offer(ShardSearch.class, shards);
        services.offer(Leases.class, shards.pinned());
        everyLeaseRound(shards.pinned()::releaseAbandoned);
        return indexer;
    }

    private StreamsOwner startOwner() throws IOException {
        // Left to itself, RocksDB would leave a copy of its library in the temporary folder at every kill.
        NativeLibraryLoader.getInstance().loadLibrary(data.nativeLibraries().toString());
        boolean hostsTheBroker = settings.kafka() instanceof Kafka.Embedded;
        Path folder = data.rocksDb(log.id());
        // A log whose only broker is in this process stands still while the process is away.
        if (!hostsTheBroker) {
            StaleStores.discard(folder, settings.topics(), log.history());
        }
        StreamsOwner owner = new StreamsOwner(
                new StreamsSettings(
                        kafka.connection(),
                        settings.topics(),
                        log.partitions(),
                        folder,
                        DataFolder.memberIdOf(folder),
                        hostsTheBroker),
                kafka.admin(),
                parts.register(data.watchSpace(log.id()))::requireRoom,
                failure::complete);
        parts.register(owner::close);
        services.offer(OwnerNode.class, owner);
        services.offer(Cuts.class, owner.cuts());
        return owner;
    }

    private Directory startDirectory(Membership membership, @Nullable StreamsOwner owner) {
        HttpClient http =
                settings.access().httpClient().connectTimeout(CONNECT_TIMEOUT).build();
        parts.register(http::shutdownNow);
        Directory directory = new Directory(
                self,
                membership,
                new LogWatch(kafka.admin(), settings.topics()),
                services,
                url -> new RemoteServices(http, trust, searchMemory, url),
                other -> {
                    if (owner != null && other.has(Role.STORE)) {
                        owner.expectOtherOwners();
                    }
                });
        parts.register(directory::close);
        return directory;
    }

    private List<Route> clientRoutes(
            Cluster cluster, Failover failover, RoutedOwners owners, CatalogService catalogs, ChangeFeed feed) {
        RoutedIndexers indexers = new RoutedIndexers(cluster, failover);
        Pins pins = new Pins(self, failover);
        everyLeaseRound(pins::renew);
        RoutedSearch shards = new RoutedSearch(cluster, failover, owners, pins);
        SearchLimits limits = SearchLimits.forProcessors(Runtime.getRuntime().availableProcessors());
        SearchCoordinator searches =
                new SearchCoordinator(cluster, catalogs, owners, shards, searchMemory, limits, InstantSource.system());
        parts.register(searches::close);
        ViewRelay relay = new ViewRelay(cluster, searches, new RoutedViews(failover));
        services.offer(ViewHolder.class, relay.offer());
        NodeIdentity identity = new NodeIdentity(self.name(), settings.topics().prefix(), log.id());
        WriteService writes = new WriteService(cluster, owners, indexers, catalogs);
        return new RestApi(
                        identity,
                        cluster,
                        owners,
                        indexers,
                        shards,
                        schemas,
                        catalogs,
                        writes,
                        searches,
                        relay,
                        feed,
                        new RoutedCuts(failover))
                .routes().stream()
                        .filter(route ->
                                self.has(Role.API) || route.paths().stream().anyMatch(MONITORING_PATHS::contains))
                        .toList();
    }

    private void everyLeaseRound(Runnable work) {
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
                Thread.ofPlatform().daemon().name("snapshot-leases").factory());
        Future<?> rounds =
                timer.scheduleWithFixedDelay(work, Pins.ROUND.toSeconds(), Pins.ROUND.toSeconds(), TimeUnit.SECONDS);
        parts.register(() -> {
            rounds.cancel(false);
            timer.close();
        });
    }

    /** Has no deadline: rebuilding from the log takes as long as there is data. */
    private void awaitOwnRoles(Cluster cluster) throws ExecutionException, InterruptedException {
        while (!IntStream.range(0, log.partitions()).allMatch(partition -> isCovered(cluster.view(), partition))) {
            if (failure.isDone()) {
                throw new ExecutionException(failure.get());
            }
            Thread.sleep(10);
        }
    }

    /** A node waits only for the roles that it has itself, so the nodes of a cluster can start in any order. */
    private boolean isCovered(ClusterView view, int partition) {
        return view.logOf(partition).isPresent()
                && (!self.has(Role.STORE) || view.ownerOf(partition).isPresent())
                && (!self.has(Role.INDEXER) || !view.servingCopiesOf(partition).isEmpty());
    }
}
