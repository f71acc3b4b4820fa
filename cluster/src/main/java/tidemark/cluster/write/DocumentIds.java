package tidemark.cluster.write;

import com.google.common.base.Ascii;
import com.google.common.base.Utf8;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;

/** Checks the ids and routing values that clients choose, and generates ids for those that choose none. */
public final class DocumentIds {
    private static final int MAX_ID_BYTES = 512;
    private static final int MAX_ROUTING_BYTES = 4096;

    private DocumentIds() {}

    /**
     * Returns an id of twenty URL-safe characters. The time comes first, so that new ids lie together in RocksDB and
     * Lucene.
     */
    static String generate() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        byte[] bytes = new byte[15];
        random.nextBytes(bytes);
        ByteBuffer.wrap(bytes).putLong(System.currentTimeMillis() << 16 | random.nextInt(1 << 16));
        return Base64.getUrlEncoder().encodeToString(bytes);
    }

    public static void check(@Nullable String id, @Nullable String routing) {
        if (id != null) {
            if (id.isEmpty()) {
                throw ErrorType.ILLEGAL_ARGUMENT.exception("if _id is specified it must not be empty");
            }
            checkLength("id", id, MAX_ID_BYTES);
        }
        if (routing != null) {
            checkLength("routing", routing, MAX_ROUTING_BYTES);
        }
    }

    private static void checkLength(String what, String text, int limit) {
        int length;
        try {
            length = Utf8.encodedLength(text);
        } catch (IllegalArgumentException e) {
            // UTF-8 would turn a lone surrogate into '?', and so let two different ids name one document.
            throw ErrorType.invalid(what + " is not valid Unicode: it holds half of a surrogate pair");
        }
        if (length > limit) {
            throw ErrorType.invalid(what + " [" + Ascii.truncate(text, limit + 64, "...")
                    + "] is too long, must be no longer than " + limit + " bytes but was: " + length);
        }
    }
}
