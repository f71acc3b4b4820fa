package tidemark.api.events;

import tidemark.core.log.Decoder;
import tidemark.core.log.Encoder;

/**
 * The stored progress of one partition of events. Kafka's committed offsets are not used for this, because they expire.
 *
 * @param next the first offset that has no result
 * @param attempt the attempt number of the latest worker that started on the partition
 */
record Bookmark(long next, long attempt) {
    static final Bookmark NONE = new Bookmark(0, 0);

    static Bookmark decode(byte[] bytes) {
        Decoder in = Decoder.value(bytes);
        return new Bookmark(in.int64(), in.int64());
    }

    byte[] encode() {
        return Encoder.value().int64(next).int64(attempt).toBytes();
    }
}
