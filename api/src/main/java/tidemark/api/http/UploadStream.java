package tidemark.api.http;

import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.io.EndPoint;

/**
 * A request's body as it arrives. A read throws {@link SocketTimeoutException} if the client stalls or sends too
 * slowly. Waiting uses up the timeout, and each byte received gives a little of it back.
 */
final class UploadStream extends InputStream {
    static final int MIN_BYTES_PER_SECOND = 1024;

    private static final long NANOS_PER_BYTE = TimeUnit.SECONDS.toNanos(1) / MIN_BYTES_PER_SECOND;

    private final InputStream body;
    private final EndPoint socket;
    private final long timeoutNanos;
    private long nanosLeft;

    UploadStream(InputStream body, EndPoint socket, Duration timeout) {
        this.body = body;
        this.socket = socket;
        this.timeoutNanos = timeout.toNanos();
        this.nanosLeft = timeoutNanos;
    }

    @Override
    public int available() throws IOException {
        return body.available();
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = body.available() > 0 ? body.read(buffer, offset, length) : await(buffer, offset, length);
        nanosLeft = Math.min(timeoutNanos, nanosLeft + Math.max(count, 0) * NANOS_PER_BYTE);
        return count;
    }

    private int await(byte[] buffer, int offset, int length) throws IOException {
        if (nanosLeft <= 0) {
            throw new SocketTimeoutException();
        }
        long usualTimeout = socket.getIdleTimeout();
        long start = System.nanoTime();
        socket.setIdleTimeout(TimeUnit.NANOSECONDS.toMillis(timeoutNanos));
        try {
            return body.read(buffer, offset, length);
        } catch (IOException e) {
            throw e.getCause() instanceof TimeoutException ? new SocketTimeoutException() : e;
        } finally {
            nanosLeft -= System.nanoTime() - start;
            socket.setIdleTimeout(usualTimeout);
        }
    }
}
