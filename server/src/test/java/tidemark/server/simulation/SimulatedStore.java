package tidemark.server.simulation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import tidemark.topology.state.Store;

/** A task's store. It starts from the committed changelog, and keeps its writes until the next commit. */
final class SimulatedStore implements Store {
    private final NavigableMap<byte[], byte[]> committed;
    private final NavigableMap<byte[], byte[]> entries;
    private final List<Write> uncommitted = new ArrayList<>();

    SimulatedStore(NavigableMap<byte[], byte[]> committed) {
        this.committed = committed;
        this.entries = new TreeMap<>(committed);
    }

    void commit() {
        uncommitted.forEach(write -> committed.compute(write.key(), (key, old) -> write.value()));
        uncommitted.clear();
    }

    @Override
    public byte[] get(byte[] key) {
        return entries.get(key);
    }

    @Override
    public void put(byte[] key, byte[] value) {
        uncommitted.add(new Write(key, value));
        entries.compute(key, (same, old) -> value);
    }

    @Override
    public List<Entry> scan(byte[] prefix, byte[] from, ScanLimit limit) {
        List<Entry> found = new ArrayList<>();
        for (Map.Entry<byte[], byte[]> entry : entries.tailMap(from).entrySet()) {
            byte[] key = entry.getKey();
            if (found.size() >= limit.entries()
                    || !Arrays.equals(prefix, 0, prefix.length, key, 0, Math.min(key.length, prefix.length))) {
                break;
            }
            found.add(new Entry(key, entry.getValue()));
        }
        return found;
    }
}
