package tidemark.topology.keys.stored;

import org.jspecify.annotations.Nullable;
import tidemark.core.log.Decoder;
import tidemark.core.log.Encoder;

/**
 * The entry that is stored under a key's name. A deleted key keeps an entry without content for a while, so that WATCH
 * can see the deletion.
 *
 * @param changed the keyspace position of its last change, or 0 if nothing is stored
 * @param expiry the last millisecond in which the key, or the record of its deletion, is kept
 */
public record KeyState(long changed, long expiry, ValueDescriptor content) {
    public static final long NO_EXPIRY = -1;

    static final KeyState UNKNOWN = new KeyState(0, NO_EXPIRY, ValueDescriptor.NONE);

    public RedisType kind() {
        return content.kind();
    }

    public boolean exists() {
        return kind() != RedisType.NONE;
    }

    public boolean expires() {
        return expiry != NO_EXPIRY;
    }

    /** Returns the expiry to keep when the value is changed in place. */
    public long keptExpiry() {
        return exists() ? expiry : NO_EXPIRY;
    }

    boolean isLiveAt(long now) {
        return exists() && (!expires() || now <= expiry);
    }

    Encoder encode() {
        Encoder out =
                Encoder.value().int64(changed).int64(expiry).tag(kind().tag()).int64(content.id());
        return content.id() == ValueDescriptor.INLINE
                ? out.rest(content.inline())
                : out.int64(content.size()).int64(content.mark());
    }

    static KeyState decode(@Nullable Decoder in) {
        return in == null ? UNKNOWN : new KeyState(in.int64(), in.int64(), decodeContent(in));
    }

    private static ValueDescriptor decodeContent(Decoder in) {
        RedisType kind = RedisType.of(in.tag());
        long id = in.int64();
        if (id != ValueDescriptor.INLINE) {
            return ValueDescriptor.external(kind, id, in.int64(), in.int64());
        }
        byte[] inline = in.rest();
        return new ValueDescriptor(kind, id, inline.length, 0, inline);
    }
}
