package tidemark.topology.keys.stored;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * Distinct names in slots numbered from 0 with no gaps. The last name moves into the slot of one that is removed. So a
 * random name takes one get, and a walk from the last slot down, whose cursor is just a slot, misses no name that stays.
 */
public final class ScanIndex {
    private final UndoableStore store;
    private final Supplier<StoreKey> place;
    private long size;

    /** The owner stores the size. An empty roster does not ask for its place until a name is added. */
    ScanIndex(UndoableStore store, Supplier<StoreKey> place, long size) {
        this.store = store;
        this.place = place;
        this.size = size;
    }

    public long size() {
        return size;
    }

    public boolean contains(byte[] name) {
        return size > 0 && store.get(slotOf(name)) != null;
    }

    public byte[] at(long slot) {
        return store.require(nameIn(slot)).rest();
    }

    public List<byte[]> between(long from, long to) {
        return LongStream.range(from, to).mapToObj(this::at).toList();
    }

    public List<byte[]> all() {
        return between(0, size);
    }

    /** The name must be new. */
    void add(byte[] name) {
        seat(name, size++);
    }

    /** The name must be there. */
    void remove(byte[] name) {
        long slot = store.require(slotOf(name)).int64();
        size--;
        if (slot < size) {
            seat(at(size), slot);
        }
        store.remove(nameIn(size));
        store.remove(slotOf(name));
    }

    private void seat(byte[] name, long slot) {
        store.putBytes(nameIn(slot), name);
        store.putNumber(slotOf(name), slot);
    }

    private StoreKey slotOf(byte[] name) {
        return place.get().part('s').name(name);
    }

    private StoreKey nameIn(long slot) {
        return place.get().part('n').number(slot);
    }
}
