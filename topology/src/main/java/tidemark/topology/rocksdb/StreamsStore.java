package tidemark.topology.rocksdb;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.internals.WrappedStateStore;
import org.jspecify.annotations.Nullable;
import tidemark.topology.state.Store;
import tidemark.topology.state.StoreClosedException;

/**
 * Adapts a Streams store, which writes each put to its changelog, to {@link Store}. Only the stream thread may put. Any
 * thread may read.
 */
public record StreamsStore(KeyValueStore<Bytes, byte[]> store) implements Store {

    @Override
    public byte @Nullable [] get(byte[] key) {
        try {
            return store.get(Bytes.wrap(key));
        } catch (InvalidStateStoreException e) {
            throw new StoreClosedException(e);
        }
    }

    @Override
    public void put(byte[] key, byte @Nullable [] value) {
        store.put(Bytes.wrap(key), value);
    }

    @Override
    public List<Entry> scan(byte[] prefix, byte[] from, ScanLimit limit) {
        List<Entry> found = new ArrayList<>();
        long bytes = 0;
        try (KeyValueIterator<Bytes, byte[]> entries = store.range(Bytes.wrap(from), Bytes.wrap(after(prefix)))) {
            while (found.size() < limit.entries() && bytes < limit.bytes() && entries.hasNext()) {
                KeyValue<Bytes, byte[]> entry = entries.next();
                // A range includes its upper end.
                if (Arrays.mismatch(prefix, entry.key.get()) == prefix.length
                        || Arrays.equals(prefix, entry.key.get())) {
                    found.add(new Entry(entry.key.get(), entry.value));
                    bytes += entry.value.length;
                }
            }
        } catch (InvalidStateStoreException e) {
            throw new StoreClosedException(e);
        }
        return found;
    }

    /** Returns the RocksDB store beneath Streams' layers. */
    public ResumableStore rocksDb() {
        return ((WrappedStateStore<?, ?, ?>) store).findInner(ResumableStore.class);
    }

    /** The first key above all that start with the prefix. Every prefix starts with a letter, so there is one. */
    static byte[] after(byte[] prefix) {
        int last = prefix.length - 1;
        while (prefix[last] == (byte) 0xff) {
            last--;
        }
        byte[] next = Arrays.copyOf(prefix, last + 1);
        next[last]++;
        return next;
    }
}
