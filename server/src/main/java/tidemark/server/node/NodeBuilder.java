package tidemark.server.node;

import com.google.common.base.Ticker;
import com.google.common.collect.ImmutableList;
import com.google.common.io.Closer;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.rocksdb.NativeLibraryLoader;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.api.console.ConsoleRoutes;
import tidemark.api.http.AccessCheck;
import tidemark.api.http.HttpServer;
import tidemark.api.http.Route;
import tidemark.api.node.NodeRoutes;
import tidemark.cluster.WriteServices;
import tidemark.cluster.catalog.CatalogService;
import tidemark.cluster.changes.ChangeFeed;
import tidemark.cluster.remap.RemapDriver;
import tidemark.cluster.remap.RemapService;
import tidemark.cluster.routing.Failover;
import tidemark.cluster.routing.GroupMembership;
import tidemark.cluster.routing.NodeDirectory;
import tidemark.cluster.routing.RoutedIndexers;
import tidemark.cluster.routing.RoutedOwners;
import tidemark.cluster.routing.StatusSource;
import tidemark.cluster.transport.LocalServices;
import tidemark.cluster.transport.NodeTrust;
import tidemark.cluster.transport.RemoteServices;
import tidemark.core.backup.PartitionSnapshots;
import tidemark.core.cluster.Cluster;
import tidemark.core.cluster.ClusterClock;
import tidemark.core.cluster.NodeInfo;
import tidemark.core.cluster.NodeStatus;
import tidemark.core.cluster.Role;
import tidemark.core.cluster.WriteCounts;
import tidemark.core.error.TidemarkException;
import tidemark.core.log.CatalogEntries;
import tidemark.core.shard.IndexerNode;
import tidemark.core.shard.OwnerNode;
import tidemark.core.shard.RecentChanges;
import tidemark.indexer.Indexer;
import tidemark.search.lookup.LocalShardLookup;
import tidemark.search.lookup.ShardLookup;
import tidemark.search.shard.LocalShardSearch;
import tidemark.search.shard.ReaderLeases;
import tidemark.search.shard.ShardSearch;
import tidemark.server.monitor.Monitor;
import tidemark.topology.streams.CommandTrimmer;
import tidemark.topology.streams.LogTopics;
import tidemark.topology.streams.StreamsOwner;
import tidemark.topology.streams.StreamsSettings;

/** Starts the parts that a node's roles need, in order, and registers each with {@code parts} to be closed. */
final class NodeBuilder {
    private static final Logger LOG = LoggerFactory.getLogger(NodeBuilder.class);
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);

    private final NodeContext node;
    private final NodeSettings settings;
    private final NodeLimits limits;
    private final Closer parts;
    private final KafkaAccess kafka;
    private final LogTopics.Layout log;
    private final NodeInfo self;
    private final LocalServices services;
    private final NodeTrust trust;
    private final ClusterClock clock = new ClusterClock();
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();

    NodeBuilder(NodeContext node, NodeLimits limits) {
        this.limits = limits;
        this.node = node;
        settings = node.settings();
        parts = node.parts();
        kafka = node.kafka();
        log = node.log();
        self = node.self();
        services = node.services();
        trust = NodeTrust.of(
                settings.access().clusterSecret(), settings.access().credentials(), Ticker.systemTicker());
    }

    Node start() throws IOException, ExecutionException, InterruptedException {
        GroupMembership membership =
                new GroupMembership(kafka.connection(), kafka.admin(), settings.topics(), self.url(), failure::complete);
        parts.register(membership::close);
        StreamsOwner owner = self.has(Role.STORE) ? startOwner() : null;
        Indexer indexer = self.has(Role.INDEXER) ? startIndexer(owner == null ? RecentChanges.NONE : owner) : null;
        boolean storesData =
                owner != null || indexer != null || kafka.hostedBroker().isPresent();
        services.offer(
                StatusSource.class,
                () -> new NodeStatus(
                        self,
                        owner == null ? Map.of() : owner.owned(),
                        owner == null ? Set.of() : owner.standbys(),
                        indexer == null ? Map.of() : indexer.copies(),
                        owner == null ? WriteCounts.NONE : owner.writeCounts(),
                        storesData ? node.disk().shortageOf(self.name()) : Optional.empty(),
                        clock.now()));
        NodeDirectory directory = startDirectory(membership, owner);
        if (owner != null) {
            parts.register(
                    new CommandTrimmer(kafka.admin(), settings.topics(), directory, settings.trimInterval())::close);
        }

        Failover failover = new Failover(directory);
        parts.register(failover::close);
        RoutedOwners owners = new RoutedOwners(log.partitions(), directory, clock, failover, owner);
        if (owner != null) {
            owner.recoverTransactionsThrough(owners);
        }
        RoutedIndexers indexers = new RoutedIndexers(directory, failover);
        CatalogService catalogs = new CatalogService(owners, node.schemas(), node.memory());
        TopicMaintenance keeper = new TopicMaintenance(
                kafka.admin(),
                settings.topics(),
                log,
                catalogs,
                owners,
                () -> owner != null && owner.isServing(CatalogEntries.PARTITION),
                () -> kafka.hostedBroker().isPresent() && node.disk().isLow());
        parts.register(keeper::close);
        ClientListeners doors = new ClientListeners(
                node, directory, indexers, WriteServices.over(directory, owners, indexers, catalogs), keeper);
        ChangeFeed feed = doors.openFeed();
        RequestLimiter front = new RequestLimiter();
        startHttp(directory, front.guard(doors.startRest(failover, feed, limits.search())));
        parts.register(feed::endWaits);

        awaitRole(Role.STORE, partition -> directory.view().ownerOf(partition).isPresent(), directory);
        if (owner != null) {
            finishDeletions(catalogs);
            keeper.start();
            RemapDriver remaps = new RemapDriver(
                    new RemapService(catalogs, indexers, directory),
                    owners,
                    () -> owner.isServing(CatalogEntries.PARTITION));
            parts.register(remaps::close);
            owner.watchCatalog(remaps::wake);
        }
        // Writes and reads by id need no indexer, and searches wait for theirs.
        front.open();
        Optional<URI> redisUrl = Optional.empty();
        if (self.has(Role.API)) {
            redisUrl = Optional.of(doors.startRedis());
            doors.startEvents();
        }
        Node.Readiness readiness = () -> {
            awaitRole(
                    Role.INDEXER,
                    partition -> !directory.view().servingCopiesOf(partition).isEmpty(),
                    directory);
            front.reportReady();
        };
        return new Node(self.url(), redisUrl, kafka.address(), failure, readiness, parts);
    }

    private void startHttp(Cluster cluster, List<Route> clientRoutes) throws IOException {
        Monitor monitor = new Monitor(
                cluster, services.get(StatusSource.class), log.partitions(), settings.data(), settings.slowRequest());
        List<Route> routes = ImmutableList.<Route>builder()
                .addAll(new NodeRoutes(services, trust).routes())
                .add(monitor.metricsRoute())
                .addAll(self.has(Role.API) ? List.of(ConsoleRoutes.route()) : List.of())
                .addAll(clientRoutes)
                .build();
        AccessSettings access = settings.access();
        AccessCheck gate = new AccessCheck(access.credentials(), token -> trust.accepts(token, self.url()));
        parts.register(new HttpServer(
                access.endpoint(), self.url().getPort(), gate, routes, monitor::observe, node.memory())::close);
    }

    private Indexer startIndexer(RecentChanges recent) throws IOException {
        Path folder = node.data().lucene(log.id());
        // Lucene may hold changes of lost commands, which it took from the owner ahead of the changelog.
        if (settings.acceptDataLoss() && Files.exists(folder)) {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        Indexer indexer = new Indexer(
                new Indexer.Settings(
                        kafka.connection(),
                        settings.topics(),
                        self.replicaSet(),
                        DataFolder.memberIdOf(folder),
                        folder,
                        limits.shardDocuments()),
                node.schemas(),
                recent,
                node.memory(),
                failure::complete);
        parts.register(indexer::close);
        services.offer(IndexerNode.class, indexer);
        services.offer(ShardLookup.class, new LocalShardLookup(indexer));
        LocalShardSearch shards = new LocalShardSearch(indexer, node.schemas(), node.memory());
        services.offer(ShardSearch.class, shards);
        services.offer(ReaderLeases.class, shards.pinned());
        node.everyLeaseRound(shards.pinned()::releaseAbandoned);
        return indexer;
    }

    private StreamsOwner startOwner() throws IOException {
        // Left to itself, RocksDB would leave a copy of its library in the temporary folder at every kill.
        NativeLibraryLoader.getInstance()
                .loadLibrary(node.data().nativeLibraries().toString());
        Path folder = node.data().rocksDb(log.id());
        StreamsOwner owner = new StreamsOwner(
                new StreamsSettings(
                        kafka.connection(),
                        settings.topics(),
                        log.partitions(),
                        log.limits(),
                        folder,
                        DataFolder.memberIdOf(folder),
                        kafka.hostedBroker(),
                        settings.acceptDataLoss()),
                kafka.admin(),
                clock,
                node.schemas(),
                node.disk()::isLow,
                failure::complete);
        parts.register(owner::close);
        DataFolder.syncOwnerIds(folder, settings.topics().prefix());
        services.offer(OwnerNode.class, owner);
        services.offer(PartitionSnapshots.class, owner.cuts());
        return owner;
    }

    private NodeDirectory startDirectory(GroupMembership membership, @Nullable StreamsOwner owner) {
        HttpClient http =
                settings.access().httpClient().connectTimeout(CONNECT_TIMEOUT).build();
        parts.register(http::shutdownNow);
        NodeDirectory directory = new NodeDirectory(
                self,
                clock,
                membership,
                new ReplicaMonitor(kafka.admin(), settings.topics()),
                services,
                url -> new RemoteServices(http, trust, node.memory(), url),
                other -> {
                    if (owner != null && other.has(Role.STORE)) {
                        owner.expectOtherOwners();
                    }
                });
        parts.register(directory::close);
        return directory;
    }

    /** Only disk space waits for this, so a cluster that is rebalancing just now must not fail the start. */
    private static void finishDeletions(CatalogService catalogs) {
        try {
            catalogs.finishDeletions();
        } catch (TidemarkException e) {
            if (!e.failure().isTransient()) {
                throw e;
            }
            LOG.info("Left the sweep of deleted indices to the next deletion or start: {}", e.getMessage());
        }
    }

    /**
     * Waits until the log and the role cover every partition, with no deadline: rebuilding takes as long as there is data. A
     * node waits only for a role that it has itself, so the nodes of a cluster can start in any order.
     */
    private void awaitRole(Role role, IntPredicate covers, Cluster cluster)
            throws ExecutionException, InterruptedException {
        IntPredicate isReady =
                partition -> cluster.view().logOf(partition).isPresent() && (!self.has(role) || covers.test(partition));
        while (!IntStream.range(0, log.partitions()).allMatch(isReady)) {
            if (failure.isDone()) {
                throw new ExecutionException(failure.get());
            }
            Thread.sleep(10);
        }
    }
}
