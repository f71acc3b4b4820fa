package tidemark.topology.machine;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tidemark.topology.state.Store;

/** A store in memory that remembers every put, as a changelog does, so that a test can cut its tail. */
final class MemoryStore implements Store {
    private final TreeMap<byte[], byte[]> entries = new TreeMap<>(Arrays::compareUnsigned);
    private final List<Entry> changelog = new ArrayList<>();

    /** The key whose read fails, as on a damaged disk. */
    byte[] unreadable = {};

    private int gets;

    @Override
    public byte[] get(byte[] key) {
        gets++;
        if (Arrays.equals(key, unreadable)) {
            throw new UncheckedIOException(new IOException("bad block"));
        }
        return entries.get(key);
    }

    @Override
    public void put(byte[] key, byte[] value) {
        changelog.add(new Entry(key, value));
        entries.compute(key, (same, old) -> value);
    }

    @Override
    public List<Entry> scan(byte[] prefix, byte[] from, ScanLimit limit) {
        List<Entry> found = new ArrayList<>();
        long bytes = 0;
        for (Map.Entry<byte[], byte[]> entry : entries.tailMap(from).entrySet()) {
            boolean inRange = Arrays.equals(prefix, Arrays.copyOf(entry.getKey(), prefix.length));
            if (!inRange || found.size() >= limit.entries() || bytes >= limit.bytes()) {
                break;
            }
            found.add(new Entry(entry.getKey(), entry.getValue()));
            bytes += entry.getValue().length;
        }
        return found;
    }

    /** Returns how many gets have reached this store. */
    int gets() {
        return gets;
    }

    int size() {
        return entries.size();
    }

    int changelogLength() {
        return changelog.size();
    }

    MemoryStore restoredUpTo(int length) {
        MemoryStore restored = new MemoryStore();
        changelog.subList(0, length).forEach(change -> restored.put(change.key(), change.value()));
        return restored;
    }

    List<String> changelogInHex() {
        HexFormat hex = HexFormat.of();
        return changelog.stream()
                .map(change -> hex.formatHex(change.key())
                        + (change.value() == null ? "" : "=" + hex.formatHex(change.value())))
                .toList();
    }
}
