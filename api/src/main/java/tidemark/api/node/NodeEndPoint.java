package tidemark.api.node;

import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.ManagedSelector;
import org.eclipse.jetty.io.SocketChannelEndPoint;
import org.eclipse.jetty.io.ssl.SslConnection;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.Invocable;
import org.eclipse.jetty.util.thread.Scheduler;
import org.eclipse.jetty.websocket.core.WebSocketConnection;

/**
 * A socket that Jetty reads on its selector's thread once it carries a connection between nodes. Jetty assumes that the
 * handler of a WebSocket may block, and would give each read to another thread. On the server that is a virtual thread,
 * which does not run while all carriers wait for the disk, so a healthy node would seem dead.
 */
public final class NodeEndPoint extends SocketChannelEndPoint {
    public NodeEndPoint(SocketChannel channel, ManagedSelector selector, SelectionKey key, Scheduler scheduler) {
        super(channel, selector, key, scheduler);
    }

    @Override
    public void fillInterested(Callback callback) {
        super.fillInterested(nonBlockingBetweenNodes(callback));
    }

    @Override
    public boolean tryFillInterested(Callback callback) {
        return super.tryFillInterested(nonBlockingBetweenNodes(callback));
    }

    private Callback nonBlockingBetweenNodes(Callback callback) {
        Connection connection = getConnection() instanceof SslConnection encrypted
                ? encrypted.getSslEndPoint().getConnection()
                : getConnection();
        return connection instanceof WebSocketConnection
                ? Callback.from(Invocable.InvocationType.NON_BLOCKING, callback::succeeded, callback::failed)
                : callback;
    }
}
