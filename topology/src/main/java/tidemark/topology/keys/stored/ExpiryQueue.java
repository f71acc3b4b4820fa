package tidemark.topology.keys.stored;

import java.nio.ByteBuffer;
import java.util.List;
import tidemark.core.log.Decoder;
import tidemark.topology.state.Store;

/**
 * A stored queue of Redis keys, or of deleted key ranges, in order of expiry time. It also stores a lower bound on the
 * earliest time, so checking for due items costs one lookup. Unlike {@code MonotonicTimeQueue}, it accepts a time
 * before that of items already removed.
 */
record ExpiryQueue(UndoableStore store, StoreKey prefix) {
    record Item(long time, byte[] subject) {}

    void add(long time, byte[] subject) {
        store.putBytes(itemAt(time, subject), subject);
        if (time < earliest()) {
            store.putNumber(prefix.part('e'), time);
        }
    }

    void remove(long time, byte[] subject) {
        store.remove(itemAt(time, subject));
    }

    boolean mayHaveDue(long now) {
        return earliest() < now;
    }

    /**
     * Returns the first items that are due, which stay queued until they are removed. Call it before adding items in
     * the same log command, because the scan does not see those.
     */
    List<Item> due(long now, Store.ScanLimit limit) {
        if (!mayHaveDue(now)) {
            return List.of();
        }
        StoreKey items = prefix.part('i');
        List<Item> first = store.scan(items, items.number(earliest()), limit).stream()
                .map(entry -> new Item(
                        ByteBuffer.wrap(entry.key()).getLong(items.bytes().length),
                        Decoder.value(entry.value()).rest()))
                .toList();
        store.putNumber(
                prefix.part('e'),
                first.isEmpty() ? Long.MAX_VALUE : first.getFirst().time());
        return first.stream().takeWhile(item -> item.time() < now).toList();
    }

    private long earliest() {
        return store.number(prefix.part('e'), Long.MAX_VALUE);
    }

    private StoreKey itemAt(long time, byte[] subject) {
        return prefix.part('i').number(time).name(subject);
    }
}
