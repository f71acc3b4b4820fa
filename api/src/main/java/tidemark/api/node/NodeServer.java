package tidemark.api.node;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.component.Graceful;
import org.eclipse.jetty.websocket.core.Configuration;
import org.eclipse.jetty.websocket.core.WebSocketComponents;
import org.eclipse.jetty.websocket.core.server.Handshaker;
import org.eclipse.jetty.websocket.core.server.WebSocketServerComponents;
import tidemark.api.access.Endpoint;
import tidemark.cluster.transport.Action;
import tidemark.cluster.transport.Handshake;
import tidemark.cluster.transport.MessageCodec;
import tidemark.cluster.transport.NodeTrust;
import tidemark.cluster.transport.RequestHandlers;
import tidemark.core.memory.MemoryBudget;

/**
 * Accepts the connections of other nodes on the HTTP port, and passes every other request on. It starts and stops with
 * the HTTP server. When that stops, new calls are refused, and each connection closes once its calls are answered.
 */
public final class NodeServer extends Handler.Wrapper implements Graceful {
    static final String PATH = "/_node";
    static final int READ_BUFFER_BYTES = 32 * 1024;

    private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(5);
    private static final int MAX_WORKERS = 1024;

    private final Endpoint endpoint;
    private final NodeTrust trust;
    private final InboundConnection.Services services;
    private final Handshaker upgrades = Handshaker.newInstance();
    private final Set<InboundConnection> connections = ConcurrentHashMap.newKeySet();

    /** These threads are never interrupted, because an interrupt would close the files that Lucene is reading. */
    private final ExecutorService workers = new ThreadPoolExecutor(
            0,
            MAX_WORKERS,
            1,
            TimeUnit.MINUTES,
            new SynchronousQueue<>(),
            Thread.ofPlatform().daemon().name("node-call-", 1).factory());

    private volatile boolean stopping;

    public NodeServer(
            Endpoint endpoint, NodeTrust trust, RequestHandlers handlers, MessageCodec codec, MemoryBudget budget) {
        this.endpoint = endpoint;
        this.trust = trust;
        this.services = new InboundConnection.Services(handlers, codec, budget, this::executorFor, this::isShutdown);
    }

    private Executor executorFor(Action.Kind kind) {
        return switch (kind) {
            case CONTROL -> Runnable::run;
            case CATALOG, READ, WRITE -> Thread::startVirtualThread;
            case SEARCH, OTHER -> workers;
        };
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        if (!PATH.equals(request.getHttpURI().getPath()) || !upgrades.isWebSocketUpgradeRequest(request)) {
            return super.handle(request, response, callback);
        }
        // A browser sends an origin with every WebSocket, even to the page's own host, and a node never does.
        if (request.getHeaders().contains(HttpHeader.ORIGIN)) {
            return refuse(request, response, callback, HttpStatus.FORBIDDEN_403, "web pages may not connect as nodes");
        }
        if (stopping) {
            return refuse(request, response, callback, HttpStatus.SERVICE_UNAVAILABLE_503, "the node is stopping");
        }
        URI self = endpoint.url("http", Request.getLocalPort(request));
        Configuration.ConfigurationCustomizer settings = new Configuration.ConfigurationCustomizer();
        settings.setIdleTimeout(IDLE_TIMEOUT);
        settings.setInputBufferSize(READ_BUFFER_BYTES);
        WebSocketComponents components = WebSocketServerComponents.getWebSocketComponents(getServer());
        return upgrades.upgradeRequest(
                        (upgrade, reply, done) -> {
                            // Compression would let a stranger make this node inflate data.
                            reply.setExtensions(List.of());
                            return new InboundConnection(
                                    services, new Handshake(trust, Handshake.Versions.CURRENT, self), connections);
                        },
                        request,
                        response,
                        callback,
                        components,
                        settings)
                || refuse(request, response, callback, HttpStatus.BAD_REQUEST_400, "the upgrade is malformed");
    }

    private static boolean refuse(Request request, Response response, Callback callback, int status, String reason) {
        response.getHeaders().put(HttpHeader.CONNECTION, "close");
        Response.writeError(request, response, callback, status, reason);
        return true;
    }

    /** Starts to drain the connections. The server's connector waits until they have closed. */
    @Override
    public CompletableFuture<Void> shutdown() {
        stopping = true;
        connections.forEach(InboundConnection::drain);
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public boolean isShutdown() {
        return stopping;
    }

    @Override
    protected void doStart() throws Exception {
        WebSocketServerComponents.ensureWebSocketComponents(getServer());
        super.doStart();
    }

    @Override
    protected void doStop() throws Exception {
        workers.shutdown();
        super.doStop();
    }
}
