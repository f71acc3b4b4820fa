package tidemark.topology.keys.stored;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * Stores distinct names in slots that are numbered from 0 without gaps, for SCAN and SPOP. When a name is removed, the
 * last name moves into its slot. So picking a random name takes one lookup, and a scan from the last slot downwards
 * misses no name that stays, although its cursor is only a slot number.
 */
public final class ScanIndex {
    private final UndoableStore store;
    private final Supplier<StoreKey> prefix;
    private long size;

    /**
     * Opens an index whose size the caller stores. An empty index does not ask for its prefix until a name is added.
     */
    ScanIndex(UndoableStore store, Supplier<StoreKey> prefix, long size) {
        this.store = store;
        this.prefix = prefix;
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

    /** Adds a name, which must not be present. */
    void add(byte[] name) {
        putInSlot(name, size++);
    }

    /** Removes a name, which must be present. */
    void remove(byte[] name) {
        long slot = store.require(slotOf(name)).int64();
        size--;
        if (slot < size) {
            putInSlot(at(size), slot);
        }
        store.remove(nameIn(size));
        store.remove(slotOf(name));
    }

    private void putInSlot(byte[] name, long slot) {
        store.putBytes(nameIn(slot), name);
        store.putNumber(slotOf(name), slot);
    }

    private StoreKey slotOf(byte[] name) {
        return prefix.get().part('s').name(name);
    }

    private StoreKey nameIn(long slot) {
        return prefix.get().part('n').number(slot);
    }
}
