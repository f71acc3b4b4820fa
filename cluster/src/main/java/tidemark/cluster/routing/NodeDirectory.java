package tidemark.cluster.routing;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.RateLimiter;
import java.net.URI;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.cluster.transport.NodeServices;
import tidemark.core.cluster.Cluster;
import tidemark.core.cluster.ClusterClock;
import tidemark.core.cluster.ClusterView;
import tidemark.core.cluster.NodeInfo;
import tidemark.core.cluster.NodeStatus;
import tidemark.core.cluster.ReplicaCounts;

/**
 * Maintains this node's view of the cluster. Kafka lists the nodes, and each node is polled for its status by a virtual
 * thread of its own until this is closed. A node that does not answer drops out of the view. While Kafka is
 * unreachable, the last known nodes are still polled.
 */
public final class NodeDirectory implements Cluster, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(NodeDirectory.class);
    private static final Duration KAFKA_INTERVAL = Duration.ofSeconds(1);
    private static final Duration STATUS_INTERVAL = Duration.ofMillis(500);
    private static final Duration OWN_STATUS_INTERVAL = Duration.ofMillis(50);
    private static final Duration STATUS_TIMEOUT = Duration.ofSeconds(3);
    private static final double WARNINGS_PER_SECOND = 0.1;

    /** Asks Kafka about the replicas of the log. */
    public interface ReplicaSource {
        /** Returns the replica counts by partition, or an empty map if Kafka cannot be asked right now. */
        Map<Integer, ReplicaCounts> copies() throws InterruptedException;
    }

    private final NodeInfo self;
    private final ClusterClock clock;
    private final NodeServices local;
    private final Function<URI, NodeServices> remote;
    private final Consumer<NodeInfo> onArrival;
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final Map<URI, NodeStatus> statuses = new ConcurrentHashMap<>();
    private final Set<URI> watched = ConcurrentHashMap.newKeySet();
    private final Map<URI, String> lastErrors = new ConcurrentHashMap<>();
    private final RateLimiter warnings = RateLimiter.create(WARNINGS_PER_SECOND);
    private final ExpectedPositions expected = new ExpectedPositions();
    private volatile Set<URI> members = Set.of();
    private volatile ClusterView view = new ClusterView(List.of(), Map.of());
    private volatile Map<Integer, ReplicaCounts> log = Map.of();

    /** Starts polling. {@code onArrival} is called for each other node before that node appears in the view. */
    public NodeDirectory(
            NodeInfo self,
            ClusterClock clock,
            GroupMembership membership,
            ReplicaSource replicas,
            NodeServices local,
            Function<URI, NodeServices> remote,
            Consumer<NodeInfo> onArrival) {
        this.self = self;
        this.clock = clock;
        this.local = local;
        this.remote = remote;
        this.onArrival = onArrival;
        repeat(OWN_STATUS_INTERVAL, () -> {
            statuses.put(self.url(), local.get(StatusSource.class).status());
            publish();
            expected.update(view);
            return true;
        });
        repeat(KAFKA_INTERVAL, () -> {
            log = replicas.copies();
            return true;
        });
        repeat(KAFKA_INTERVAL, () -> {
            members = membership.addresses().orElse(members);
            members.stream()
                    .filter(url -> !url.equals(self.url()) && watched.add(url))
                    .forEach(url -> repeat(STATUS_INTERVAL, () -> watch(url)));
            return true;
        });
    }

    @Override
    public NodeInfo self() {
        return self;
    }

    @Override
    public ClusterView view() {
        return view;
    }

    long expectedPosition(int partition) {
        return expected.of(partition);
    }

    public NodeServices servicesOf(NodeInfo node) {
        return node.url().equals(self.url()) ? local : remote.apply(node.url());
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    @FunctionalInterface
    private interface Round {
        /** Polls once, and returns whether to poll again. */
        boolean run() throws InterruptedException;
    }

    private void repeat(Duration pause, Round round) {
        threads.execute(() -> {
            try {
                while (runLoggingFailure(round)) {
                    Thread.sleep(pause);
                }
            } catch (InterruptedException closed) {
                Thread.currentThread().interrupt();
            }
        });
    }

    /** Runs one round and logs its failure. A loop that ended on an exception would leave the view stale for good. */
    private boolean runLoggingFailure(Round round) throws InterruptedException {
        try {
            return round.run();
        } catch (RuntimeException e) {
            if (!threads.isShutdown() && warnings.tryAcquire()) {
                LOG.warn("Could not update the view of the cluster; will try again", e);
            }
            return !threads.isShutdown();
        }
    }

    private boolean watch(URI url) throws InterruptedException {
        Future<NodeStatus> asked =
                threads.submit(() -> remote.apply(url).get(StatusSource.class).status());
        try {
            NodeStatus status = asked.get(STATUS_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
            // The address of a node that has gone may since have been taken by one of another cluster.
            if (status.node().cluster().equals(self.cluster())) {
                clock.advanceTo(status.clock());
                if (!statuses.containsKey(url)) {
                    LOG.info("Found {} at {}", status.node().name(), url);
                    onArrival.accept(status.node());
                }
                statuses.put(url, status);
                lastErrors.remove(url);
                return true;
            }
        } catch (ExecutionException | TimeoutException e) {
            asked.cancel(true);
            // Each problem is logged once, so that a wrong secret or certificate shows in the log without filling it.
            String error = Throwables.getRootCause(e).toString();
            if (!error.equals(lastErrors.put(url, error))) {
                LOG.info("No status from {}: {}", url, error);
            }
        }
        if (statuses.remove(url) != null) {
            LOG.warn("Lost the node at {}", url);
        }
        return members.contains(url) || !watched.remove(url);
    }

    private void publish() {
        Comparator<NodeStatus> byName =
                Comparator.comparing(status -> status.node().name());
        view = new ClusterView(
                statuses.values().stream()
                        .sorted(byName.thenComparing(status -> status.node().url()))
                        .toList(),
                log);
    }
}
