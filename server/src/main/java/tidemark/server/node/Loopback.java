package tidemark.server.node;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;

/** The address that a node listens on, and its ports. */
final class Loopback {
    static final String HOST = "127.0.0.1";

    private Loopback() {}

    /** Gives the port, or a free one for 0. Finding out first spares the user a slow start that ends in a trace. */
    static int checkFree(int port, String flag) throws StartupException {
        try (ServerSocket socket = new ServerSocket()) {
            socket.setReuseAddress(true);
            socket.bind(new InetSocketAddress(InetAddresses.forString(HOST), port));
            return socket.getLocalPort();
        } catch (IOException | IllegalArgumentException e) {
            throw new StartupException(
                    "cannot listen on port " + port + " (" + e.getMessage() + "); choose another with " + flag, e);
        }
    }
}
