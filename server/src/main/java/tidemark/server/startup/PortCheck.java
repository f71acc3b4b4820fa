package tidemark.server.startup;

import java.io.IOException;
import java.net.ServerSocket;
import tidemark.api.access.Endpoint;

/** Finds out early whether a port can be had, which spares the user a slow start that ends in a trace. */
public final class PortCheck {
    private PortCheck() {}

    /** Gives the port, or a free one for 0. */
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
