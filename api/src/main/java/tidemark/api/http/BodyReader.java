package tidemark.api.http;

import com.google.common.io.ByteStreams;
import com.google.common.primitives.Bytes;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.memory.MemoryBudget;

/** Reads one request's body within the size limit, paying the heap budget for each part before it is held. */
final class BodyReader {
    static final int MAX_BYTES = 100 * 1024 * 1024;

    private static final int PART_BYTES = 64 * 1024;
    private static final long MAX_DISCARDED_BYTES = 10L * MAX_BYTES;
    private static final byte[] EMPTY = new byte[0];
    private static final Set<String> JSON_TYPES = Set.of(
            "application/json",
            "application/x-ndjson",
            Reply.Kind.BETWEEN_NODES.contentType(),
            Reply.Kind.BACKUP.contentType(),
            "application/vnd.elasticsearch+json",
            "application/vnd.elasticsearch+x-ndjson");

    private final HttpServletRequest http;
    private boolean started;

    BodyReader(HttpServletRequest http) {
        this.http = http;
    }

    byte[] read(MemoryBudget.Reservation share) {
        if (!isAnnounced()) {
            return EMPTY;
        }
        long length = http.getContentLengthLong();
        if (length > MAX_BYTES) {
            throw tooLong();
        }
        String encoding = http.getHeader("Content-Encoding");
        try {
            byte[] body =
                    encoding == null && length > 0 ? readExactly((int) length, share) : readParts(encoding, share);
            if (body.length > 0) {
                requireJson(http.getHeader("Content-Type"));
            }
            return body;
        } catch (IOException e) {
            throw ErrorType.PARSE.exception("failed to read the request body: " + e.getMessage());
        }
    }

    /** Most clients read no reply until they have sent everything, and would see a reset in place of a refusal. */
    void discardRest() throws IOException {
        boolean awaitsPermission = !started && http.getHeader("Expect") != null;
        if (isAnnounced() && !awaitsPermission) {
            ByteStreams.exhaust(ByteStreams.limit(http.getInputStream(), MAX_DISCARDED_BYTES));
        }
    }

    /** A web page can make a browser send a form or plain text anywhere, but not JSON. */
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

    boolean isAnnounced() {
        return http.getContentLengthLong() > 0 || http.getHeader("Transfer-Encoding") != null;
    }

    /** Whether the headers alone show that it is. */
    boolean isSmall() {
        return !isAnnounced()
                || (http.getHeader("Content-Encoding") == null
                        && http.getContentLengthLong() > 0
                        && http.getContentLengthLong() <= PART_BYTES);
    }

    private byte[] readExactly(int length, MemoryBudget.Reservation share) throws IOException {
        share.grow((long) length * MemoryBudget.HEAP_PER_REQUEST_BYTE);
        byte[] body = new byte[length];
        ByteStreams.readFully(open(), body);
        return body;
    }

    private byte[] readParts(@Nullable String encoding, MemoryBudget.Reservation share) throws IOException {
        List<byte[]> parts = new ArrayList<>();
        long total = 0;
        try (InputStream in = decoded(encoding)) {
            for (byte[] part = in.readNBytes(PART_BYTES); part.length > 0; part = in.readNBytes(PART_BYTES)) {
                total += part.length;
                if (total > MAX_BYTES) {
                    throw tooLong();
                }
                share.grow((long) part.length * MemoryBudget.HEAP_PER_REQUEST_BYTE);
                parts.add(part);
            }
        }
        return Bytes.concat(parts.toArray(byte[][]::new));
    }

    private InputStream decoded(@Nullable String encoding) throws IOException {
        return switch (encoding == null ? "identity" : encoding.toLowerCase(Locale.ROOT)) {
            case "identity" -> open();
            case "gzip", "x-gzip" -> new GZIPInputStream(open(), PART_BYTES);
            case "deflate" -> new InflaterInputStream(open());
            default ->
                throw ErrorType.ILLEGAL_ARGUMENT
                        .failure("Content-Encoding [" + encoding + "] is not supported: use gzip or deflate")
                        .withStatus(415)
                        .exception();
        };
    }

    private InputStream open() throws IOException {
        started = true;
        return http.getInputStream();
    }

    private static TidemarkException tooLong() {
        return ErrorType.CONTENT_TOO_LONG.exception(
                "the request body is larger than the limit of [" + MAX_BYTES + "] bytes; send it in parts");
    }
}
