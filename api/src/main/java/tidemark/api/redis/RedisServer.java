package tidemark.api.redis;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ServerSocketFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.api.redis.wire.ClientOutputBuffer;
import tidemark.cluster.exec.ExecService;
import tidemark.core.keys.RedisException;
import tidemark.core.memory.MemoryBudget;
import tidemark.core.shard.ShardOwners;

/**
 * The Redis listener. The constructor binds the port, and {@link #start} begins to serve, with a virtual thread for
 * each connection. A failure on a connection closes only that connection. Closing the server drops all connections. A
 * command that has had no reply by then was either applied completely or not at all.
 */
public final class RedisServer implements AutoCloseable {
    static final int MAX_CLIENTS = 10_000;

    private static final Logger LOG = LoggerFactory.getLogger(RedisServer.class);
    private static final int BACKLOG = 511;
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(100);

    /** Checks credentials. The user is empty when the client gave only a password, or Redis's default user. */
    public interface Login {
        boolean accepts(Optional<String> user, String password);
    }

    private final ServerSocket listener;
    private final Map<Socket, RedisClientState> clients = new ConcurrentHashMap<>();
    private final RedisContext context;

    /** Binds the port. If {@code login} is empty, every client is admitted. */
    public RedisServer(
            ServerSocketFactory sockets,
            InetSocketAddress address,
            Optional<Login> login,
            ShardOwners owners,
            ExecService documents,
            MemoryBudget memory)
            throws IOException {
        listener = sockets.createServerSocket(address.getPort(), BACKLOG, address.getAddress());
        context = new RedisContext(
                new KeyService(owners), documents, memory, login, clients.values(), port(), Instant.now());
    }

    public int port() {
        return listener.getLocalPort();
    }

    public void start() {
        Thread.ofPlatform().name("redis-listener").daemon().start(this::acceptAll);
    }

    @Override
    public void close() throws IOException {
        listener.close();
        clients.keySet().forEach(RedisServer::drop);
    }

    private static void drop(Socket socket) {
        try (socket) {
            // Closing a TLS socket would otherwise wait for a write that the client is not reading.
            socket.setSoLinger(true, 0);
        } catch (IOException e) {
            LOG.debug("A Redis connection had already ended", e);
        }
    }

    private void acceptAll() {
        for (long id = 1; !listener.isClosed(); id++) {
            try {
                Socket socket = listener.accept();
                RedisClientState client =
                        new RedisClientState(id, socket.getInetAddress().getHostAddress() + ":" + socket.getPort());
                clients.put(socket, client);
                boolean hasRoom = clients.size() <= MAX_CLIENTS
                        && context.heap().connections().tryAcquire();
                Thread.ofVirtual().name("redis-client-" + id).start(() -> serve(socket, client, hasRoom));
            } catch (IOException e) {
                if (!listener.isClosed()) {
                    LOG.warn("Could not accept a Redis connection: {}", e.toString());
                    Uninterruptibles.sleepUninterruptibly(PAUSE_AFTER_FAILURE);
                }
            }
        }
    }

    private void serve(Socket socket, RedisClientState client, boolean hasRoom) {
        Runnable disconnect = () -> drop(socket);
        try (socket;
                ClientOutputBuffer output =
                        new ClientOutputBuffer(socket.getOutputStream(), context.heap(), disconnect)) {
            socket.setTcpNoDelay(true);
            socket.setKeepAlive(true);
            if (!hasRoom) {
                output.add(RedisException.error("max number of clients reached").reply(), client.protocol());
            } else if (!listener.isClosed()) {
                new RedisConnection(client, context, output, disconnect).serve(socket.getInputStream());
            }
        } catch (IOException e) {
            LOG.debug("Redis connection {} ended", client.id(), e);
        } catch (RuntimeException e) {
            LOG.error("Redis connection {} failed", client.id(), e);
        } finally {
            clients.remove(socket);
            if (hasRoom) {
                context.heap().connections().release();
            }
        }
    }
}
