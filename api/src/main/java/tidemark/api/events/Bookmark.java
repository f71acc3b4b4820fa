package tidemark.api.events;

import tidemark.core.log.Decoder;
import tidemark.core.log.Encoder;

/**
 * How far one partition of events has got. Kafka's own committed offsets cannot say that for good, since they expire.
 *
 * @param next the first offset that has no result
 * @param attempt the number of the latest lane to have begun on the partition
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
