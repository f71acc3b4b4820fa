package tidemark.topology.keys.stored;

import java.nio.ByteBuffer;
import java.util.List;
import tidemark.core.log.Decoder;
import tidemark.topology.state.Store;

/** Subjects that fall due at some time. It remembers a time before which none does, so asking costs one get. */
record ExpiryQueue(UndoableStore store, StoreKey place) {
    record Item(long time, byte[] subject) {}

    void add(long time, byte[] subject) {
        store.putBytes(itemAt(time, subject), subject);
        if (time < earliest()) {
            store.putNumber(place.part('e'), time);
        }
    }

    void remove(long time, byte[] subject) {
        store.remove(itemAt(time, subject));
    }

    boolean mayHaveDue(long now) {
        return earliest() < now;
    }

    /** The first items whose time is past. Each comes up again until it is removed. Call it before adding any. */
    List<Item> due(long now, Store.ScanLimit limit) {
        if (!mayHaveDue(now)) {
            return List.of();
        }
        StoreKey items = place.part('i');
        List<Item> first = store.scan(items, items.number(earliest()), limit).stream()
                .map(entry -> new Item(
                        ByteBuffer.wrap(entry.key()).getLong(items.bytes().length),
                        Decoder.value(entry.value()).rest()))
                .toList();
        store.putNumber(
                place.part('e'),
                first.isEmpty() ? Long.MAX_VALUE : first.getFirst().time());
        return first.stream().takeWhile(item -> item.time() < now).toList();
    }

    private long earliest() {
        return store.number(place.part('e'), Long.MAX_VALUE);
    }

    private StoreKey itemAt(long time, byte[] subject) {
        return place.part('i').number(time).name(subject);
    }
}
