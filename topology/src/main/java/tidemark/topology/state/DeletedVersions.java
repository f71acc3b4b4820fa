package tidemark.topology.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.UUID;
import tidemark.core.log.Decoder;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.Encoder;

/**
 * Remembers the last versions of one shard's deleted documents after their tombstones are swept. A document that is
 * created again then continues counting, so a version never refers to two different documents. Only a hash of each id
 * is stored.
 *
 * <p>An index that is used as a queue deletes ids without end, so a shard remembers a bounded number of them. For the
 * rest it keeps only the highest version, which shows which versions may have been used twice. An instance serves one
 * command.
 */
public final class DeletedVersions {
    public static final int MAX_IDS = 1_000_000;

    private final Store store;
    private final byte[] summaryKey;
    private int ids;
    private long highestForgotten;

    public DeletedVersions(Stores stores, UUID index, int shard) {
        this.store = stores.internal();
        this.summaryKey =
                InternalKey.DELETED_VERSION.start().uuid(index).int32(shard).toBytes();
        byte[] summary = store.get(summaryKey);
        if (summary != null) {
            Decoder in = Decoder.value(summary);
            ids = in.int32();
            highestForgotten = in.int64();
        }
    }

    static byte[] prefixOf(UUID index) {
        return InternalKey.DELETED_VERSION.start().uuid(index).toBytes();
    }

    /** Returns the highest version remembered for the id, or 0. A shard that has swept nothing needs no lookup. */
    public long last(DocumentKey key) {
        byte[] stored = ids == 0 ? null : store.get(keyOf(key));
        return stored == null ? 0 : Decoder.value(stored).int64();
    }

    /** Whether an earlier document of this id may have had this version too. */
    public boolean mayRepeat(DocumentKey key, long version) {
        return version < highestForgotten && last(key) == 0;
    }

    /** Remembers the version of a tombstone that is being swept. */
    void remember(DocumentKey key, long version) {
        long last = last(key);
        if (last == 0 && ids == MAX_IDS) {
            highestForgotten = Math.max(highestForgotten, version);
        } else if (version > last) {
            ids += last == 0 ? 1 : 0;
            store.put(keyOf(key), Encoder.value().int64(version).toBytes());
        }
    }

    void save() {
        store.put(summaryKey, Encoder.value().int32(ids).int64(highestForgotten).toBytes());
    }

    private static byte[] keyOf(DocumentKey key) {
        return InternalKey.DELETED_VERSION
                .start()
                .uuid(key.index())
                .int32(key.shard())
                .int64(Hashing.sha256().hashString(key.id(), UTF_8).asLong())
                .toBytes();
    }
}
