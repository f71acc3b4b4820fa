package tidemark.topology.keys.stored;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tidemark.core.log.Decoder;
import tidemark.core.log.Encoder;
import tidemark.topology.state.Store;

/**
 * Buffers the writes of Redis commands, so that a failed command or a whole EXEC can be undone. It charges every read
 * and write to the work budget. Unlike {@code StagedStore}, it passes on only the last write of each entry.
 */
public final class UndoableStore {
    private final Store store;
    private final KeyWorkBudget budget;
    private final Map<ByteBuffer, Store.Entry> kept = new LinkedHashMap<>();
    private Map<ByteBuffer, Store.Entry> tentative = new LinkedHashMap<>();

    /** The buffered value of each key before the open transaction first wrote it. It is null outside a transaction. */
    private @Nullable Map<ByteBuffer, Optional<Store.Entry>> replaced;

    public UndoableStore(Store store, KeyWorkBudget budget) {
        this.store = store;
        this.budget = budget;
    }

    /** Accepts the writes of the current Redis command, so that {@link #undo} no longer drops them. */
    public void keep() {
        if (replaced != null) {
            for (ByteBuffer key : tentative.keySet()) {
                replaced.putIfAbsent(key, Optional.ofNullable(kept.get(key)));
            }
        }
        kept.putAll(tentative);
        undo();
    }

    /**
     * Starts a Redis transaction (an EXEC). Until {@link #commit}, every write that is kept after this call can be
     * rolled back.
     */
    public void begin() {
        replaced = new HashMap<>();
    }

    public void commit() {
        replaced = null;
    }

    public void rollBack() {
        undo();
        requireNonNull(replaced).forEach((key, earlier) -> kept.compute(key, (same, later) -> earlier.orElse(null)));
        replaced = null;
    }

    public void undo() {
        if (!tentative.isEmpty()) {
            tentative = new LinkedHashMap<>();
        }
    }

    /** Writes the kept entries to the underlying store. */
    public void flush() {
        kept.values().forEach(entry -> store.put(entry.key(), isRemoval(entry.value()) ? null : entry.value()));
        kept.clear();
    }

    @Nullable
    Decoder get(StoreKey storeKey) {
        ByteBuffer key = ByteBuffer.wrap(storeKey.bytes());
        Store.Entry written = tentative.getOrDefault(key, kept.get(key));
        byte[] value = written == null ? store.get(storeKey.bytes()) : written.value();
        budget.spendRead(value == null ? 0 : value.length);
        return value == null || isRemoval(value) ? null : Decoder.value(value);
    }

    Decoder require(StoreKey storeKey) {
        return requireNonNull(get(storeKey), "an entry of a key is missing from the store");
    }

    long number(StoreKey storeKey, long otherwise) {
        Decoder stored = get(storeKey);
        return stored == null ? otherwise : stored.int64();
    }

    void put(StoreKey storeKey, Encoder value) {
        write(storeKey, value.toBytes());
    }

    void putNumber(StoreKey storeKey, long number) {
        put(storeKey, Encoder.value(1 + Long.BYTES).int64(number));
    }

    void putBytes(StoreKey storeKey, byte[] bytes) {
        put(storeKey, Encoder.value(1 + bytes.length).rest(bytes));
    }

    void remove(StoreKey storeKey) {
        write(storeKey, new byte[0]);
    }

    /** Scans the underlying store. It does not see what the current log command has written. */
    List<Store.Entry> scan(StoreKey prefix, StoreKey from, Store.ScanLimit limit) {
        return store.scan(prefix.bytes(), from.bytes(), limit);
    }

    private void write(StoreKey storeKey, byte[] value) {
        budget.spendWrite(value.length);
        tentative.put(ByteBuffer.wrap(storeKey.bytes()), new Store.Entry(storeKey.bytes(), value));
    }

    /** An empty array stands for a removal. No real value is empty, because each starts with its format version. */
    private static boolean isRemoval(byte[] value) {
        return value.length == 0;
    }
}
