package tidemark.topology.state;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Caches the small, recently used entries of a store, and recently missed keys, because every command reads the same
 * few. The cache is direct-mapped: a key evicts whatever is in its slot, so a key that is used only once costs almost
 * nothing. All puts must go through it. Gets may run concurrently with each other, but not with a put.
 */
public final class RecentEntryCache implements Store {
    private static final int SLOT_BITS = 12;
    private static final int MAX_ENTRY_BYTES = 192;

    /** Spreads the hashes of keys that differ only in their last bytes. */
    private static final int GOLDEN_RATIO = 0x9E3779B9;

    private final Store base;
    private final AtomicReferenceArray<@Nullable Write> slots = new AtomicReferenceArray<>(1 << SLOT_BITS);

    public RecentEntryCache(Store base) {
        this.base = base;
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        int slot = slotOf(key);
        Write known = slots.get(slot);
        if (known != null && Arrays.equals(known.key(), key)) {
            return known.value();
        }
        byte[] value = base.get(key);
        remember(slot, key, value);
        return value;
    }

    @Override
    public void put(byte[] key, byte @Nullable [] value) {
        base.put(key, value);
        remember(slotOf(key), key, value);
    }

    @Override
    public List<Entry> scan(byte[] prefix, byte[] from, ScanLimit limit) {
        return base.scan(prefix, from, limit);
    }

    private void remember(int slot, byte[] key, byte @Nullable [] value) {
        boolean isSmall = key.length + (value == null ? 0 : value.length) <= MAX_ENTRY_BYTES;
        slots.setRelease(slot, isSmall ? new Write(key, value) : null);
    }

    private static int slotOf(byte[] key) {
        return (Arrays.hashCode(key) * GOLDEN_RATIO) >>> (Integer.SIZE - SLOT_BITS);
    }
}
