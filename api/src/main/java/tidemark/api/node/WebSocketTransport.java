package tidemark.api.node;

import com.google.common.annotations.VisibleForTesting;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.transport.HttpClientTransportOverHTTP;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.ClientConnector;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.ManagedSelector;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;
import org.eclipse.jetty.websocket.core.Configuration;
import org.eclipse.jetty.websocket.core.WebSocketComponents;
import org.eclipse.jetty.websocket.core.client.CoreClientUpgradeRequest;
import org.eclipse.jetty.websocket.core.client.WebSocketCoreClient;
import org.eclipse.jetty.websocket.core.exception.UpgradeException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.cluster.transport.Action;
import tidemark.cluster.transport.Handshake;
import tidemark.cluster.transport.MessageCodec;
import tidemark.cluster.transport.NodeTrust;
import tidemark.cluster.transport.Transport;
import tidemark.core.error.ErrorType;
import tidemark.core.memory.MemoryBudget;

/**
 * Sends calls to the {@link NodeServer} of other nodes. It keeps one connection for each node and kind of action, so that
 * no kind waits behind another, and opens them all once the node has answered. Closing fails the calls in flight.
 */
public final class WebSocketTransport implements Transport, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WebSocketTransport.class);
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration PING_INTERVAL = Duration.ofSeconds(1);
    private static final int MAX_NETWORK_THREADS = 64;
    private static final int MIN_NETWORK_THREADS = 2;

    private record Lane(URI node, Action.Kind kind) {}

    private final Optional<SSLContext> tls;
    private final NodeTrust trust;
    private final MessageCodec codec;
    private final MemoryBudget budget;
    private final Duration pingInterval;
    private final Map<Lane, OutboundConnection> connections = new ConcurrentHashMap<>();

    /** The mismatch that was last logged for each node. Calls are retried many times a second, and must not repeat it. */
    private final Map<URI, String> mismatches = new ConcurrentHashMap<>();

    /** These threads connect, and decode large responses. The memory budget limits how many of those there are. */
    private final ExecutorService workers = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("node-client-worker-", 1).factory());

    private volatile boolean closed;

    /** This is started at the first call, so that a single process does not pay for it. */
    private @Nullable WebSocketCoreClient client;

    public WebSocketTransport(Optional<SSLContext> tls, NodeTrust trust, MessageCodec codec, MemoryBudget budget) {
        this(tls, trust, codec, budget, PING_INTERVAL);
    }

    WebSocketTransport(
            Optional<SSLContext> tls, NodeTrust trust, MessageCodec codec, MemoryBudget budget, Duration pingInterval) {
        this.tls = tls;
        this.trust = trust;
        this.codec = codec;
        this.budget = budget;
        this.pingInterval = pingInterval;
    }

    @Override
    public <Q, R> CompletableFuture<R> send(URI node, Action<Q, R> action, Q request) {
        if (closed) {
            return CompletableFuture.failedFuture(ErrorType.UNAVAILABLE_SHARDS.exception("this node is stopping"));
        }
        Lane lane = new Lane(node, action.kind());
        OutboundConnection known = connections.get(lane);
        if (known != null) {
            return known.send(action, request);
        }
        OutboundConnection created = newConnection(lane);
        OutboundConnection earlier = connections.putIfAbsent(lane, created);
        if (earlier != null) {
            return earlier.send(action, request);
        }
        // The call is queued first, so that it learns the reason if connecting fails.
        CompletableFuture<R> result = created.send(action, request);
        execute(() -> connect(node, created));
        return result;
    }

    @Override
    public void disconnect(URI node) {
        for (Action.Kind kind : Action.Kind.values()) {
            OutboundConnection connection = connections.get(new Lane(node, kind));
            if (connection != null) {
                connection.abort("this node gave up on the connection");
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        connections.values().forEach(connection -> connection.abort("this node is stopping"));
        workers.shutdown();
        synchronized (this) {
            if (client != null) {
                LifeCycle.stop(client);
            }
        }
    }

    @VisibleForTesting
    long establishedConnections() {
        return connections.values().stream()
                .filter(NodeConnection::isEstablished)
                .count();
    }

    /** Runs work on a worker. After closing it runs on this thread, so that no call is left unanswered. */
    private void execute(Runnable work) {
        try {
            workers.execute(work);
        } catch (RejectedExecutionException stopping) {
            work.run();
        }
    }

    /**
     * Opens a lane before a call needs it, because by then clients may have taken all of the node's connections. Each
     * lane opens the next, so that only one at a time counts against that limit.
     */
    private void openNextLane(URI node) {
        for (Action.Kind kind : Action.Kind.values()) {
            Lane lane = new Lane(node, kind);
            if (!connections.containsKey(lane)) {
                OutboundConnection created = newConnection(lane);
                if (connections.putIfAbsent(lane, created) == null) {
                    execute(() -> connect(node, created));
                    return;
                }
            }
        }
    }

    private OutboundConnection newConnection(Lane lane) {
        URI node = lane.node();
        OutboundConnection.Listener listener = new OutboundConnection.Listener() {
            @Override
            public void onEstablished() {
                mismatches.remove(node);
                openNextLane(node);
            }

            @Override
            public void onMismatch(String reason) {
                if (!reason.equals(mismatches.put(node, reason))) {
                    LOG.error("Cannot work with the node at {}: {}", node, reason);
                }
            }

            @Override
            public void onEnded(OutboundConnection connection) {
                connections.remove(lane, connection);
            }
        };
        Handshake handshake = new Handshake(trust, Handshake.Versions.CURRENT, node);
        return new OutboundConnection(node, handshake, codec, budget, this::execute, pingInterval, listener);
    }

    private void connect(URI node, OutboundConnection connection) {
        try {
            WebSocketCoreClient started = startedClient();
            connection.limitHandshakeTime();
            URI address = URI.create(
                    (node.getScheme().equals("https") ? "wss://" : "ws://") + node.getRawAuthority() + NodeServer.PATH);
            CoreClientUpgradeRequest upgrade = CoreClientUpgradeRequest.from(started, address, connection);
            upgrade.timeout(NodeConnection.HANDSHAKE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
            Configuration.ConfigurationCustomizer buffers = new Configuration.ConfigurationCustomizer();
            buffers.setInputBufferSize(NodeServer.READ_BUFFER_BYTES);
            upgrade.setConfiguration(buffers);
            CompletableFuture<?> unused = started.connect(upgrade).whenComplete((session, failure) -> {
                if (failure != null) {
                    onConnectFailure(connection, failure);
                }
            });
        } catch (IOException | RuntimeException e) {
            onConnectFailure(connection, e);
        }
    }

    private static void onConnectFailure(OutboundConnection connection, Throwable failure) {
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            if (cause instanceof SSLHandshakeException) {
                connection.giveUp("no TLS connection: " + cause.getMessage());
                return;
            }
            if (cause instanceof UpgradeException refusal
                    && HttpStatus.isClientError(refusal.getResponseStatusCode())) {
                connection.giveUp(
                        "it answered " + refusal.getResponseStatusCode()
                                + " when asked for a connection between nodes, so it is an incompatible build or another program");
                return;
            }
        }
        connection.abort(Throwables.getRootCause(failure).toString());
    }

    private synchronized WebSocketCoreClient startedClient() {
        if (closed) {
            throw new IllegalStateException("this node is stopping");
        }
        if (client == null) {
            WebSocketCoreClient created = newClient();
            LifeCycle.start(created);
            client = created;
        }
        return client;
    }

    private WebSocketCoreClient newClient() {
        QueuedThreadPool threads = new QueuedThreadPool(MAX_NETWORK_THREADS, MIN_NETWORK_THREADS);
        threads.setName("node-client");
        threads.setDaemon(true);
        ClientConnector connector = new ClientConnector() {
            @Override
            protected EndPoint newEndPoint(SelectableChannel channel, ManagedSelector selector, SelectionKey key) {
                return new NodeEndPoint((SocketChannel) channel, selector, key, getScheduler());
            }
        };
        connector.setSelectors(1);
        connector.setExecutor(threads);
        connector.setScheduler(new ScheduledExecutorScheduler("node-client-timer", true));
        connector.setConnectTimeout(CONNECT_TIMEOUT);
        tls.ifPresent(context -> {
            SslContextFactory.Client encryption = new SslContextFactory.Client();
            encryption.setSslContext(context);
            connector.setSslContextFactory(encryption);
        });
        HttpClient http = new HttpClient(new HttpClientTransportOverHTTP(connector));
        http.setFollowRedirects(false);
        return new WebSocketCoreClient(http, new WebSocketComponents(null, null, null, null, null, threads));
    }
}
