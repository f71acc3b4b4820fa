package tidemark.cluster.transport;

import java.net.URI;
import java.util.concurrent.CompletableFuture;

/** Sends calls to other nodes. Any thread may call, and no method blocks. */
public interface Transport {
    /**
     * Sends a call. The future fails as unavailable if the call certainly did not run, with an unknown outcome if it may
     * have, and otherwise as its handler did. It has no timeout: a caller that stops waiting cancels it. It may complete
     * on a network thread, so whatever is chained to it must not block.
     */
    <Q, R> CompletableFuture<R> send(URI node, Action<Q, R> action, Q request);

    /** Closes the connections to a node, and fails the calls on them. The next call connects again. */
    void disconnect(URI node);
}
