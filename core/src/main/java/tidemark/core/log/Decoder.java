package tidemark.core.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tidemark.core.write.Revision;

/** Reads what an {@link Encoder} wrote. */
public final class Decoder {
    private final ByteBuffer buffer;

    private Decoder(byte[] bytes) {
        buffer = ByteBuffer.wrap(bytes);
    }

    public static Decoder key(byte[] bytes) {
        return new Decoder(bytes);
    }

    public static Decoder value(byte[] bytes) {
        Decoder decoder = new Decoder(bytes);
        int format = decoder.tag();
        if (format != Encoder.FORMAT) {
            throw new UnknownFormatException("format version", format);
        }
        return decoder;
    }

    public int tag() {
        return Byte.toUnsignedInt(buffer.get());
    }

    /** Reads the next tag only if it is this one. */
    public boolean skipTag(int tag) {
        boolean isNext = hasMore() && Byte.toUnsignedInt(buffer.get(buffer.position())) == tag;
        if (isNext) {
            buffer.get();
        }
        return isNext;
    }

    /** Returns whether bytes remain. Formats use this to detect a last field that older builds did not write. */
    public boolean hasMore() {
        return buffer.hasRemaining();
    }

    public boolean flag() {
        return tag() != 0;
    }

    public int int32() {
        return buffer.getInt();
    }

    public long int64() {
        return buffer.getLong();
    }

    public UUID uuid() {
        return new UUID(int64(), int64());
    }

    public Revision revision() {
        return new Revision(int64(), int64(), int64());
    }

    public byte[] bytes() {
        return take(int32());
    }

    public String string() {
        return new String(bytes(), UTF_8);
    }

    public @Nullable String optionalString() {
        return flag() ? string() : null;
    }

    /** Reads a count and then that many items. */
    public <T> List<T> list(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        for (int left = int32(); left > 0; left--) {
            items.add(item.get());
        }
        return items;
    }

    public byte[] rest() {
        return take(buffer.remaining());
    }

    private byte[] take(int length) {
        if (length < 0 || length > buffer.remaining()) {
            throw new UnknownFormatException("a field of length", length);
        }
        byte[] bytes = new byte[length];
        buffer.get(bytes);
        return bytes;
    }
}
