package tidemark.server.node;

import java.io.IOException;
import java.net.URI;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tidemark.api.access.Endpoint;
import tidemark.api.events.EventIntake;
import tidemark.api.events.EventSettings;
import tidemark.api.http.Route;
import tidemark.api.redis.RedisServer;
import tidemark.api.rest.RestApi;
import tidemark.api.rest.cluster.NodeIdentity;
import tidemark.cluster.WriteServices;
import tidemark.cluster.changes.ChangeFeed;
import tidemark.cluster.changes.Changelog;
import tidemark.cluster.changes.ChangelogRetention;
import tidemark.cluster.exec.ExecService;
import tidemark.cluster.routing.Failover;
import tidemark.cluster.routing.PinnedSnapshots;
import tidemark.cluster.routing.RoutedIndexers;
import tidemark.cluster.routing.RoutedPartitionSnapshots;
import tidemark.cluster.routing.RoutedSearch;
import tidemark.cluster.routing.RoutedSearchContexts;
import tidemark.cluster.search.SearchContextHolder;
import tidemark.cluster.search.SearchContextRouter;
import tidemark.cluster.search.SearchCoordinator;
import tidemark.cluster.search.SearchLimits;
import tidemark.core.access.Credentials;
import tidemark.core.cluster.Cluster;
import tidemark.core.cluster.NodeInfo;
import tidemark.core.cluster.Role;
import tidemark.topology.streams.LogTopics;

/** Wires the ways in for clients, which are REST, Redis and write events, to the cluster's shards. */
final class ClientListeners {
    /** All that a node without the api role answers to clients. */
    private static final Set<String> MONITORING_PATHS = Set.of("/", "/_cluster/health");

    private final NodeContext node;
    private final Cluster cluster;
    private final RoutedIndexers indexers;
    private final WriteServices writing;
    private final ChangelogRetention retention;

    ClientListeners(
            NodeContext node, Cluster cluster, RoutedIndexers indexers, WriteServices writing, ChangelogRetention retention) {
        this.retention = retention;
        this.node = node;
        this.cluster = cluster;
        this.indexers = indexers;
        this.writing = writing;
    }

    ChangeFeed openFeed() {
        LogTopics.Layout log = node.log();
        String topic = node.settings().topics().documents();
        ChangeFeed feed = new ChangeFeed(
                new Changelog(node.kafka().connection(), log.id(), topic, log.partitions()),
                writing.owners(),
                writing.catalogs(),
                retention);
        node.parts().register(feed::close);
        return feed;
    }

    /** Starts the searches' services, and gives the routes that this node's roles answer. */
    List<Route> startRest(Failover failover, ChangeFeed feed, SearchLimits limits) {
        NodeInfo self = node.self();
        PinnedSnapshots pins = new PinnedSnapshots(self, failover);
        node.everyLeaseRound(pins::renew);
        RoutedSearch shards = new RoutedSearch(cluster, failover, writing.owners(), pins);

        SearchCoordinator searches = new SearchCoordinator(
                cluster, writing.catalogs(), writing.owners(), shards, node.memory(), limits, InstantSource.system());
        node.parts().register(searches::close);
        SearchContextRouter relay = new SearchContextRouter(cluster, searches, new RoutedSearchContexts(failover));
        node.services().offer(SearchContextHolder.class, relay.offer());
        NodeIdentity identity = new NodeIdentity(
                self.name(), node.settings().topics().prefix(), node.log().id());
        RestApi api = new RestApi(
                identity,
                cluster,
                indexers,
                shards,
                node.schemas(),
                writing,
                searches,
                relay,
                feed,
                retention,
                new RoutedPartitionSnapshots(failover));
        return api.routes().stream()
                .filter(route -> self.has(Role.API) || route.paths().stream().anyMatch(MONITORING_PATHS::contains))
                .toList();
    }

    URI startRedis() throws IOException {
        Endpoint endpoint = node.settings().access().endpoint();
        Credentials credentials = node.settings().access().credentials();
        RedisServer redis = new RedisServer(
                endpoint.sockets(),
                endpoint.at(node.settings().redisPort()),
                credentials.areRequired() ? Optional.of(credentials::accepts) : Optional.empty(),
                writing.owners(),
                new ExecService(writing.owners(), writing.transactions()),
                node.memory());
        node.parts().register(redis::close);
        redis.start();
        return endpoint.url("redis", redis.port());
    }

    void startEvents() {
        NodeSettings settings = node.settings();
        EventSettings events = new EventSettings(
                node.kafka().connection(), node.kafka().admin(), settings.topics(), settings.trimInterval());
        node.parts().register(new EventIntake(events, writing, indexers, node.memory())::close);
    }
}
