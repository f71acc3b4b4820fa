package tidemark.topology.state;

import java.util.List;
import java.util.Optional;
import tidemark.core.log.ChangelogFormat;
import tidemark.core.log.Decoder;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.DocumentState;
import tidemark.core.log.DocumentState.Tombstone;
import tidemark.core.log.Encoder;
import tidemark.core.write.StoredDocument;

/** The stored documents and tombstones, and the queue of tombstones in order of expiry. */
public record DocumentTable(Stores stores) {

    /** The document or its tombstone. An expired tombstone is gone, whether or not it has been swept. */
    public Optional<DocumentState> get(DocumentKey key, long now) {
        return stored(ChangelogFormat.encode(key)).filter(state -> !hasExpired(state, now));
    }

    public Optional<StoredDocument> live(DocumentKey key) {
        return stored(ChangelogFormat.encode(key))
                .map(state -> state instanceof DocumentState.Live live ? live.document() : null);
    }

    public void put(DocumentKey key, DocumentState state) {
        byte[] encodedKey = ChangelogFormat.encode(key);
        stores.documents().put(encodedKey, ChangelogFormat.encode(state));
        if (state instanceof Tombstone tombstone && tombstone.expiresAt() != Tombstone.NEVER) {
            byte[] place = InternalKey.EXPIRY
                    .start()
                    .int64(tombstone.expiresAt())
                    .rest(encodedKey)
                    .toBytes();
            stores.internal().put(place, Encoder.value().toBytes());
        }
    }

    public boolean hasExpiredTombstones(long now) {
        return !due(now, Store.ScanLimit.FIRST).isEmpty();
    }

    public void sweepTombstones(long now, Store.ScanLimit limit) {
        List<Expiry> due = due(now, limit);
        long bytesRead = 0;
        long sweptUpTo = -1;
        for (int i = 0; i < due.size() && bytesRead < limit.bytes(); i++) {
            Expiry expiry = due.get(i);
            // The document may have been written again since this entry was queued.
            byte[] stored = stores.documents().get(expiry.documentKey());
            if (stored != null) {
                bytesRead += stored.length;
                if (hasExpired(ChangelogFormat.decodeDocument(stored), now)) {
                    stores.documents().put(expiry.documentKey(), null);
                }
            }
            stores.internal().put(expiry.place(), null);
            sweptUpTo = expiry.time();
        }
        if (sweptUpTo >= 0) {
            stores.internal()
                    .put(
                            InternalKey.EXPIRED_UP_TO.bytes(),
                            Encoder.value().int64(sweptUpTo).toBytes());
        }
    }

    private record Expiry(byte[] place, long time, byte[] documentKey) {
        static Expiry at(byte[] place) {
            Decoder in = Decoder.key(place);
            in.tag();
            return new Expiry(place, in.int64(), in.rest());
        }
    }

    private List<Expiry> due(long now, Store.ScanLimit limit) {
        // Starting where the last sweep ended spares RocksDB a walk over everything deleted before.
        byte[] cursor = stores.internal().get(InternalKey.EXPIRED_UP_TO.bytes());
        long sweptUpTo = cursor == null ? 0 : Decoder.value(cursor).int64();
        byte[] from = InternalKey.EXPIRY.start().int64(sweptUpTo).toBytes();
        return stores.internal().scan(InternalKey.EXPIRY.bytes(), from, limit).stream()
                .map(entry -> Expiry.at(entry.key()))
                .takeWhile(expiry -> expiry.time() <= now)
                .toList();
    }

    private Optional<DocumentState> stored(byte[] key) {
        return Optional.ofNullable(stores.documents().get(key)).map(ChangelogFormat::decodeDocument);
    }

    private static boolean hasExpired(DocumentState state, long now) {
        return state instanceof Tombstone tombstone && tombstone.expiresAt() <= now;
    }
}
