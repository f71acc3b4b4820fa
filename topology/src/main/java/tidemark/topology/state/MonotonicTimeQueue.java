package tidemark.topology.state;

import java.util.List;
import tidemark.core.log.Decoder;
import tidemark.core.log.Encoder;

/** Entries of the internal store whose keys start with the time at which they fall due. None may be added in the past. */
record MonotonicTimeQueue(Store store, InternalKey kind) {
    private static final long SKIP_MILLIS = 2_000;

    /** The subject is the rest of the key, after the time. */
    record Item(byte[] key, long time, byte[] subject) {
        static Item at(byte[] key) {
            Decoder in = Decoder.key(key);
            in.tag();
            return new Item(key, in.int64(), in.rest());
        }
    }

    Encoder keyAt(long time) {
        return kind.start().int64(time);
    }

    boolean hasDue(long now) {
        return !due(now, Store.ScanLimit.FIRST).isEmpty();
    }

    List<Item> due(long now, Store.ScanLimit limit) {
        // Starting where the last sweep ended spares RocksDB a walk over everything deleted before.

        byte[] from = keyAt(cursor()).toBytes();
        return store.scan(kind.bytes(), from, limit).stream()
                .map(entry -> Item.at(entry.key()))
                .takeWhile(item -> item.time() <= now)
                .toList();
    }

    /** Removes the first of the items that {@link #due} gave. */
    void remove(List<Item> first) {
        first.forEach(item -> store.put(item.key(), null));
        if (!first.isEmpty()) {
            store.put(cursorKey(), Encoder.value().int64(first.getLast().time()).toBytes());
        }
    }

    /** For a queue whose entries are removed one by one: now and then, makes scans start at the first that is left. */
    void skipRemoved(long now) {
        if (now - cursor() < SKIP_MILLIS) {
            return;
        }
        long first = due(now, Store.ScanLimit.FIRST).stream()
                .mapToLong(Item::time)
                .findFirst()
                .orElse(now);
        store.put(cursorKey(), Encoder.value().int64(first).toBytes());
    }

    private long cursor() {
        byte[] stored = store.get(cursorKey());
        return stored == null ? 0 : Decoder.value(stored).int64();
    }

    private byte[] cursorKey() {
        return InternalKey.QUEUE_CURSOR.start().rest(kind.bytes()).toBytes();
    }
}
