package tidemark.api.http;

import com.google.common.io.ByteStreams;
import com.google.common.primitives.Bytes;
import jakarta.servlet.http.HttpServletRequest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.io.EndPoint;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.memory.MemoryBudget;
import tidemark.core.memory.SlowClients;

/**
 * Reads one request's body within the size and time limits. Each part is charged to the memory budget before it is
 * allocated.
 */
final class BodyReader {
    static final int MAX_BYTES = 100 * 1024 * 1024;

    private static final int FIRST_PART_BYTES = 4 * 1024;
    private static final int PART_BYTES = 64 * 1024;
    private static final long MAX_DISCARDED_BYTES = 10L * MAX_BYTES;
    private static final byte[] EMPTY = new byte[0];
    private static final Set<String> JSON_TYPES = Set.of(
            "application/json",
            "application/x-ndjson",
            Reply.Kind.BACKUP.contentType(),
            "application/vnd.elasticsearch+json",
            "application/vnd.elasticsearch+x-ndjson");

    private final HttpServletRequest http;
    private final MemoryBudget budget;
    private @Nullable InputStream upload;
    private boolean timedOut;

    BodyReader(HttpServletRequest http, MemoryBudget budget) {
        this.http = http;
        this.budget = budget;
    }

    /**
     * Returns the body as it was sent. While it arrives, only its own bytes are charged, so a client that stalls holds
     * no more memory than it has sent. Once it is complete, the copies that handling it will make are charged too.
     */
    @SuppressWarnings("try") // The wait only has to end.
    byte[] receive(MemoryBudget.Reservation memory) {
        if (!hasBody(http)) {
            return EMPTY;
        }
        long length = http.getContentLengthLong();
        if (length > MAX_BYTES) {
            throw tooLong();
        }
        budget.requireRoomFor(Math.max(length, 0) * MemoryBudget.HEAP_PER_REQUEST_BYTE);
        List<byte[]> parts;
        try (SlowClients.Wait wait = memory.awaitClient(socketOf(http)::close)) {
            parts = readParts(open(), length < 0 ? Long.MAX_VALUE : length, memory);
        } catch (SocketTimeoutException e) {
            timedOut = true;
            throw ErrorType.REQUEST_TIMEOUT.exception("the request body stopped arriving for ["
                    + budget.clientTimeout().toSeconds() + "s], or arrived at less than ["
                    + UploadStream.MIN_BYTES_PER_SECOND + "] bytes a second; nothing was applied");
        } catch (IOException e) {
            throw unreadable(e);
        }
        return join(parts, memory);
    }

    /** Decompresses the result of {@link #receive}, and refuses a content type that is not JSON. */
    byte[] decode(byte[] received, MemoryBudget.Reservation memory) {
        byte[] body = received;
        String encoding = http.getHeader("Content-Encoding");
        if (encoding != null && received.length > 0) {
            try (InputStream in = decoder(encoding, new ByteArrayInputStream(received))) {
                body = join(readParts(in, Long.MAX_VALUE, memory), memory);
            } catch (IOException e) {
                throw unreadable(e);
            }
        }
        if (body.length > 0) {
            requireJson(http.getHeader("Content-Type"));
        }
        return body;
    }

    /**
     * Reads and drops the rest of the body. Most clients read no reply until they have sent everything, and would
     * otherwise see a connection reset instead of the error.
     */
    void discardRest() throws IOException {
        boolean awaitsPermission = upload == null && http.getHeader("Expect") != null;
        if (hasBody(http) && !awaitsPermission && !timedOut) {
            try {
                ByteStreams.exhaust(ByteStreams.limit(open(), MAX_DISCARDED_BYTES));
            } catch (SocketTimeoutException e) {
                // The refusal is sent all the same, and Jetty then closes the connection.
                timedOut = true;
            }
        }
    }

    static EndPoint socketOf(HttpServletRequest http) {
        return ServletContextRequest.getServletContextRequest(http)
                .getConnectionMetaData()
                .getConnection()
                .getEndPoint();
    }

    /**
     * Refuses other content types, because a web page can make a browser send a form or plain text to any host, but not
     * JSON.
     */
    static void requireJson(@Nullable String contentType) {
        String type = contentType == null ? "" : contentType;
        int semicolon = type.indexOf(';');
        String mediaType = semicolon < 0 ? type : type.substring(0, semicolon);
        if (!JSON_TYPES.contains(mediaType.strip().toLowerCase(Locale.ROOT))) {
            throw ErrorType.MEDIA_TYPE_HEADER
                    .failure("Content-Type header [" + type
                            + "] is not supported: send application/json or application/x-ndjson")
                    .withStatus(406)
                    .exception();
        }
    }

    static boolean hasBody(HttpServletRequest http) {
        return http.getContentLengthLong() > 0 || http.getHeader("Transfer-Encoding") != null;
    }

    /** Says whether the headers alone show that the body is small. */
    boolean isSmall() {
        return !hasBody(http)
                || (http.getHeader("Content-Encoding") == null
                        && http.getContentLengthLong() > 0
                        && http.getContentLengthLong() <= PART_BYTES);
    }

    /** Reads the body in parts that grow with the amount received. Each part is charged before it is allocated. */
    private static List<byte[]> readParts(InputStream in, long maxBytes, MemoryBudget.Reservation memory)
            throws IOException {
        List<byte[]> parts = new ArrayList<>(1);
        long total = 0;
        while (total < maxBytes) {
            int size = (int) Math.min(
                    maxBytes - total, Math.clamp(Math.max(total, in.available()), FIRST_PART_BYTES, PART_BYTES));
            memory.grow(size);
            byte[] part = new byte[size];
            int filled = in.readNBytes(part, 0, size);
            total += filled;
            if (total > MAX_BYTES) {
                throw tooLong();
            }
            parts.add(filled == size ? part : Arrays.copyOf(part, filled));
            if (filled < size) {
                break;
            }
        }
        return parts;
    }

    private static byte[] join(List<byte[]> parts, MemoryBudget.Reservation memory) {
        long length = 0;
        for (byte[] part : parts) {
            length += part.length;
        }
        memory.grow(length * (MemoryBudget.HEAP_PER_REQUEST_BYTE - 1));
        byte[] body = parts.size() == 1 ? parts.getFirst() : Bytes.concat(parts.toArray(byte[][]::new));
        parts.clear();
        return body;
    }

    private static InputStream decoder(String encoding, InputStream received) throws IOException {
        return switch (encoding.toLowerCase(Locale.ROOT)) {
            case "identity" -> received;
            case "gzip", "x-gzip" -> new GZIPInputStream(received, FIRST_PART_BYTES);
            case "deflate" -> new InflaterInputStream(received);
            default ->
                throw ErrorType.ILLEGAL_ARGUMENT
                        .failure("Content-Encoding [" + encoding + "] is not supported: use gzip or deflate")
                        .withStatus(415)
                        .exception();
        };
    }

    private InputStream open() throws IOException {
        if (upload == null) {
            upload = new UploadStream(http.getInputStream(), socketOf(http), budget.clientTimeout());
        }
        return upload;
    }

    private static TidemarkException unreadable(IOException cause) {
        return ErrorType.PARSE.exception("failed to read the request body: " + cause.getMessage());
    }

    private static TidemarkException tooLong() {
        return ErrorType.CONTENT_TOO_LONG.exception(
                "the request body is larger than the limit of [" + MAX_BYTES + "] bytes; send it in parts");
    }
}
