package tidemark.core.log;

import org.jspecify.annotations.Nullable;

/**
 * Limits the bytes that one poll of a Kafka consumer returns. Kafka limits only the compressed size of a fetch, and a
 * few kilobytes of that can hold gigabytes of documents.
 *
 * <p>{@link #key} and {@link #value} are the consumer's deserializers. When a deserializer throws, a poll returns the
 * records that it has so far, and the next poll goes on with the refused one. Call {@link #reset} before each poll.
 */
public final class PollLimit {
    /** A poll ends with the record that reaches this size, so it always has room for one. */
    public static final int BYTES = 4 << 20;

    private long taken;

    public void reset() {
        taken = 0;
    }

    /** Refuses a record by its key if it can, which saves a copy of its value. */
    public byte @Nullable [] key(String topic, byte @Nullable [] key) {
        requireRoom(topic);
        return key;
    }

    public byte @Nullable [] value(String topic, byte @Nullable [] value) {
        requireRoom(topic);
        taken += value == null ? 0 : value.length;
        return value;
    }

    private void requireRoom(String topic) {
        if (taken >= BYTES) {
            throw new IllegalStateException("this poll of " + topic + " is full");
        }
    }
}
