package tidemark.server.startup;

import java.io.IOException;
import java.net.ServerSocket;
import tidemark.api.access.Endpoint;

/** Checks early that a port is free, so that the user gets a clear error instead of a slow start and a stack trace. */
public final class PortCheck {
    private PortCheck() {}

    /** Returns the port if it is free. For port 0, returns any free port. */
    public static int checkFree(Endpoint endpoint, int port, String flag) throws StartupException {
        try (ServerSocket socket = new ServerSocket()) {
            socket.setReuseAddress(true);
            socket.bind(endpoint.at(port));
            return socket.getLocalPort();
        } catch (IOException | IllegalArgumentException e) {
            throw new StartupException(
                    "cannot listen on port " + port + " of "
                            + endpoint.address().getHostAddress() + " (" + e.getMessage() + "); choose another with "
                            + flag,
                    e);
        }
    }
}
