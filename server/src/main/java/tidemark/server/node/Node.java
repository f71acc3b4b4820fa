package tidemark.server.node;

import com.google.common.base.Throwables;
import com.google.common.io.Closer;
import java.io.IOException;
import java.net.URI;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/**
 * One running Tidemark. It takes requests once it has replayed its log, and is ready once its search side has caught up too. If a part
 * fails for good, {@link #failure} completes, and the owner of the node should close it. Closing stops the parts in the
 * reverse order of their start, so requests finish first and the broker stops last.
 */
public final class Node implements AutoCloseable {
    private final URI url;
    private final Optional<URI> redisUrl;
    private final String kafkaAddress;
    private final CompletableFuture<Throwable> failure;
    private final Closer parts;

    Node(URI url, Optional<URI> redisUrl, String kafkaAddress, CompletableFuture<Throwable> failure, Closer parts) {
        this.url = url;
        this.redisUrl = redisUrl;
        this.kafkaAddress = kafkaAddress;
        this.failure = failure;
        this.parts = parts;
    }

    /** Returns once the node is ready. If it cannot start, it stops whatever it had started. */
    public static Node start(NodeSettings settings) throws StartupException {
        Closer parts = Closer.create();
        try {
            return new NodeBuilder(Foundation.lay(settings, parts)).start();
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

    /** Empty on a node without the api role. */
    public Optional<URI> redisUrl() {
        return redisUrl;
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
}
