package tidemark.cluster.routing;

import com.google.common.base.Throwables;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.RateLimiter;
import java.net.URI;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.cluster.action.NodeActions;
import tidemark.cluster.transport.Action;
import tidemark.cluster.transport.RequestHandlers;
import tidemark.cluster.transport.Transport;
import tidemark.core.cluster.Cluster;
import tidemark.core.cluster.ClusterClock;
import tidemark.core.cluster.ClusterView;
import tidemark.core.cluster.NodeInfo;
import tidemark.core.cluster.NodeStatus;
import tidemark.core.cluster.ReplicaCounts;
import tidemark.core.concurrent.Environment;
import tidemark.core.error.ErrorType;
import tidemark.core.log.PartitionProgress;

/**
 * Maintains this node's view of the cluster, and detects failed nodes. Kafka lists the nodes, and each is asked for its
 * status twice a second. A node that does not answer drops out of the view. While Kafka is unreachable, the last known
 * nodes are still asked. Any thread may call. It works from {@link #start} until it is closed.
 */
public final class NodeDirectory implements Cluster, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(NodeDirectory.class);
    private static final Duration KAFKA_INTERVAL = Duration.ofSeconds(1);
    private static final Duration OWN_STATUS_INTERVAL = Duration.ofMillis(50);

    /**
     * Silence is counted in rounds and not in time, so that a node which was itself paused does not blame the others.
     */
    private static final Duration ROUND = Duration.ofMillis(100);

    private static final int ROUNDS_BETWEEN_PROBES = 5;
    private static final int ROUNDS_UNTIL_UNRESPONSIVE = 12;
    private static final int ROUNDS_UNTIL_LOST = 30;

    /** One failure may be that of an old connection alone. */
    private static final int FAILURES_UNTIL_LOST = 2;

    /** A node with long and frequent pauses would otherwise lose its partitions at each one. */
    private static final Duration REPORT_INTERVAL = Duration.ofSeconds(30);

    private static final double WARNINGS_PER_SECOND = 0.1;

    /** Asks Kafka for the nodes of the cluster. */
    public interface MemberSource {
        /** Returns the addresses of all nodes, or empty if Kafka cannot be asked right now. */
        Optional<Set<URI>> addresses() throws InterruptedException;
    }

    /** Asks Kafka about the replicas of the log. */
    public interface ReplicaSource {
        /** Returns the replica counts by partition, or an empty map if Kafka cannot be asked right now. */
        Map<Integer, ReplicaCounts> copies() throws InterruptedException;
    }

    private final NodeInfo self;
    private final Environment environment;
    private final ClusterClock clock;
    private final Transport transport;
    private final RequestHandlers handlers;
    private final Map<URI, NodeStatus> statuses = new ConcurrentHashMap<>();
    private final Map<URI, Peer> peers = new ConcurrentHashMap<>();
    private final RateLimiter warnings = RateLimiter.create(WARNINGS_PER_SECOND);
    private final ExpectedPositions expected;
    private volatile CompletableFuture<Void> ownStatusChanged = new CompletableFuture<>();
    private volatile Set<URI> members = Set.of();
    private volatile ClusterView view = new ClusterView(List.of(), Map.of());
    private volatile Map<Integer, ReplicaCounts> log = Map.of();
    private volatile boolean closed;

    public NodeDirectory(
            NodeInfo self, Environment environment, ClusterClock clock, Transport transport, RequestHandlers handlers) {
        this.self = self;
        this.environment = environment;
        this.clock = clock;
        this.transport = transport;
        this.handlers = handlers;
        this.expected = new ExpectedPositions(environment);
    }

    /**
     * Starts polling. {@code onUnresponsive} must not block. It is called when a node which has answered stops doing so
     * without notice, provided that at least half of the nodes still answer. Otherwise the fault is likely to be here.
     */
    public void start(
            StatusSource own, MemberSource membership, ReplicaSource replicas, Consumer<NodeInfo> onUnresponsive) {
        // The answer is the stored status, so that it never waits for a lock or a free thread.
        handlers.register(
                NodeActions.STATUS,
                empty -> Optional.ofNullable(statuses.get(self.url()))
                        .orElseThrow(() -> ErrorType.UNAVAILABLE_SHARDS.exception("the node is starting")));
        handlers.registerVoid(
                NodeActions.STATUS_CHANGED,
                url -> Optional.ofNullable(peers.get(url)).ifPresent(Peer::probeNow));
        handlers.registerVoid(NodeActions.STOPPING, run -> peers.values().forEach(peer -> peer.expectSilence(run)));
        repeat(() -> pollOwnStatus(own));
        repeat(() -> {
            log = replicas.copies();
            environment.sleep(KAFKA_INTERVAL);
        });
        repeat(() -> {
            members = membership.addresses().orElse(members);
            members.stream()
                    .filter(url -> !url.equals(self.url()))
                    .forEach(url -> peers.computeIfAbsent(url, found -> new Peer(found, onUnresponsive)));
            environment.sleep(KAFKA_INTERVAL);
        });
        runRounds();
    }

    @Override
    public NodeInfo self() {
        return self;
    }

    @Override
    public ClusterView view() {
        return view;
    }

    /** Has this node's status read again at once, and passed on if its partitions have changed. */
    public void updateOwnStatus() {
        ownStatusChanged.complete(null);
    }

    /** Tells the other nodes that this one is about to stop, so that they let it hand over its partitions. */
    public void announceStop() {
        environment.awaitUninterruptibly(tellAll(NodeActions.STOPPING, self.run()), Duration.ofSeconds(1));
    }

    long expectedPosition(int partition) {
        return expected.of(partition);
    }

    @Override
    public void close() {
        closed = true;
    }

    private interface Poll {
        void run() throws InterruptedException;
    }

    private void repeat(Poll poll) {
        environment.startThread("directory", () -> {
            while (!closed) {
                try {
                    poll.run();
                } catch (InterruptedException e) {
                    return;
                } catch (RuntimeException e) {
                    // A loop that ended on an exception would leave the view stale for good.
                    if (!closed && warnings.tryAcquire()) {
                        LOG.warn("Could not update the view of the cluster; will try again", e);
                    }
                    environment.sleepUninterruptibly(ROUND);
                }
            }
        });
    }

    private void pollOwnStatus(StatusSource own) throws InterruptedException {
        CompletableFuture<Void> changed = new CompletableFuture<>();
        ownStatusChanged = changed;
        NodeStatus status = own.status();
        NodeStatus before = statuses.put(self.url(), status);
        publish();
        expected.update(view);
        if (before != null && !termsOf(before).equals(termsOf(status))) {
            CompletableFuture<?> unused = tellAll(NodeActions.STATUS_CHANGED, self.url());
        }
        environment.await(changed, OWN_STATUS_INTERVAL);
    }

    private static Map<Integer, Long> termsOf(NodeStatus status) {
        return Maps.transformValues(status.owned(), PartitionProgress::term);
    }

    private <Q> CompletableFuture<?> tellAll(Action<Q, Action.Empty> action, Q request) {
        return CompletableFuture.allOf(view.nodes().stream()
                .map(status -> status.node().url())
                .filter(url -> !url.equals(self.url()))
                .map(url -> transport.send(url, action, request))
                .toArray(CompletableFuture<?>[]::new));
    }

    private void runRounds() {
        if (!closed) {
            environment.schedule(ROUND, this::runRounds);
            peers.values().forEach(Peer::runRound);
        }
    }

    private synchronized void publish() {
        Comparator<NodeStatus> byName =
                Comparator.comparing(status -> status.node().name());
        view = new ClusterView(
                statuses.values().stream()
                        .sorted(byName.thenComparing(status -> status.node().url()))
                        .toList(),
                log);
    }

    /** Probes one other node, with one call at a time. The transport is never called under its lock. */
    private final class Peer {
        private final URI url;
        private final Consumer<NodeInfo> onUnresponsive;

        /** The node that last answered, until it is reported as unresponsive or announces its stop. */
        private @Nullable NodeInfo expectedToAnswer;

        private @Nullable UUID stopping;
        private @Nullable String lastError;
        private boolean isProbing;
        private int roundsToNextProbe;
        private int silentRounds;
        private int failures;
        private @Nullable UUID lastReported;
        private long lastReportNanos;
        private volatile boolean isAnswering;

        Peer(URI url, Consumer<NodeInfo> onUnresponsive) {
            this.url = url;
            this.onUnresponsive = onUnresponsive;
        }

        void runRound() {
            if (countRound() == ROUNDS_UNTIL_LOST) {
                // This fails the probe. A new connection also gets through sooner once a split network has healed.
                transport.disconnect(url);
            }
            probeIfDue();
        }

        void probeNow() {
            synchronized (this) {
                roundsToNextProbe = 0;
            }
            probeIfDue();
        }

        synchronized void expectSilence(UUID run) {
            if (expectedToAnswer != null && expectedToAnswer.run().equals(run)) {
                expectedToAnswer = null;
                stopping = run;
            }
        }

        /** Returns the number of rounds for which the probe in flight has had no answer. */
        private synchronized int countRound() {
            if (!isProbing) {
                roundsToNextProbe--;
                return 0;
            }
            isAnswering &= ++silentRounds < ROUNDS_BETWEEN_PROBES;
            if (silentRounds >= ROUNDS_UNTIL_UNRESPONSIVE) {
                reportUnresponsive();
            }
            return silentRounds;
        }

        // The ignored future has nothing to report that the callback does not get.
        @SuppressWarnings("FutureReturnValueIgnored")
        private void probeIfDue() {
            synchronized (this) {
                if (isProbing || roundsToNextProbe > 0) {
                    return;
                }
                isProbing = true;
                silentRounds = 0;
                roundsToNextProbe = ROUNDS_BETWEEN_PROBES;
            }
            transport.send(url, NodeActions.STATUS, Action.EMPTY).whenComplete(this::receive);
        }

        private synchronized void receive(NodeStatus status, @Nullable Throwable failure) {
            isProbing = false;
            if (failure != null) {
                fail(Throwables.getRootCause(failure).toString());
            } else if (!status.node().cluster().equals(self.cluster())) {
                fail("the address now belongs to a node of another cluster");
            } else {
                clock.advanceTo(status.clock());
                if (statuses.put(url, status) == null) {
                    LOG.info("Found {} at {}", status.node().name(), url);
                }
                publish();
                expectedToAnswer = status.node().run().equals(stopping) ? null : status.node();
                failures = 0;
                isAnswering = true;
                lastError = null;
            }
        }

        private void fail(String error) {
            isAnswering = false;
            if (++failures < FAILURES_UNTIL_LOST && silentRounds < ROUNDS_UNTIL_LOST) {
                roundsToNextProbe = 0;
                return;
            }
            // Each problem is logged once, so that a wrong secret or certificate shows in the log without filling it.
            if (!error.equals(lastError) && !closed) {
                LOG.info("No status from {}: {}", url, error);
            }
            lastError = error;
            reportUnresponsive();
            if (statuses.remove(url) != null && !closed) {
                LOG.warn("Lost the node at {}", url);
                publish();
            }
            // The fault may have been here, and once it ends, the first node to answer must not cost the others their
            // place.
            expectedToAnswer = null;
            if (!members.contains(url)) {
                peers.remove(url);
            }
        }

        private void reportUnresponsive() {
            NodeInfo node = expectedToAnswer;
            long now = environment.nanoTime();
            long answering =
                    1 + peers.values().stream().filter(peer -> peer.isAnswering).count();
            if (node == null
                    || closed
                    || 2 * answering < 1 + peers.size()
                    || (node.run().equals(lastReported) && now - lastReportNanos < REPORT_INTERVAL.toNanos())) {
                return;
            }
            expectedToAnswer = null;
            lastReported = node.run();
            lastReportNanos = now;
            onUnresponsive.accept(node);
        }
    }
}
