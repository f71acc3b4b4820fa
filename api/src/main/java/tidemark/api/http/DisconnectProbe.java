package tidemark.api.http;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.util.BufferUtil;

/**
 * Tells whether the client of a request has closed its connection. Jetty does not read while a request is handled, so
 * this does, without blocking and at most ten times a second. Any thread may ask, once the body has been read. Close it
 * before the reply is sent; work that outlives its request is then told that the client has gone.
 */
final class DisconnectProbe implements BooleanSupplier, AutoCloseable {
    private static final long INTERVAL_NANOS = Duration.ofMillis(100).toNanos();
    private static final int READ_BYTES = 1024;

    private final HttpServletRequest http;
    private final HttpServletResponse response;
    private volatile long nextReadNanos = System.nanoTime() + INTERVAL_NANOS;
    private volatile boolean gone;
    private boolean readAhead;

    DisconnectProbe(HttpServletRequest http, HttpServletResponse response) {
        this.http = http;
        this.response = response;
    }

    @Override
    public boolean getAsBoolean() {
        if (!gone && System.nanoTime() - nextReadNanos >= 0) {
            read();
        }
        return gone;
    }

    @Override
    public synchronized void close() {
        gone = true;
        if (readAhead) {
            // The start of a pipelined request was consumed. HTTP has the client send it again on a new connection.
            response.setHeader("Connection", "close");
        }
    }

    private synchronized void read() {
        if (gone) {
            return;
        }
        nextReadNanos = System.nanoTime() + INTERVAL_NANOS;
        EndPoint socket = ServletContextRequest.getServletContextRequest(http)
                .getConnectionMetaData()
                .getConnection()
                .getEndPoint();
        try {
            int read = socket.fill(BufferUtil.allocate(READ_BYTES));
            readAhead |= read > 0;
            gone = read < 0;
        } catch (IOException reset) {
            gone = true;
        }
    }
}
