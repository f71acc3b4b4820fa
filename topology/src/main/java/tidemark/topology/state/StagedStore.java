package tidemark.topology.state;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Buffers one command's writes to a store, so that they can be applied all at once. Gets see them, but scans do not.
 */
final class StagedStore implements Store {

    private final Store base;
    private final List<Write> writes = new ArrayList<>();
    private final Map<ByteBuffer, Write> latest = new HashMap<>();

    StagedStore(Store base) {
        this.base = base;
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        Write staged = latest.get(ByteBuffer.wrap(key));
        return staged == null ? base.get(key) : staged.value();
    }

    @Override
    public void put(byte[] key, byte @Nullable [] value) {
        Write write = new Write(key, value);
        writes.add(write);
        latest.put(ByteBuffer.wrap(key), write);
    }

    @Override
    public List<Entry> scan(byte[] prefix, byte[] from, ScanLimit limit) {
        return base.scan(prefix, from, limit);
    }

    List<Write> writes() {
        return Collections.unmodifiableList(writes);
    }

    boolean isEmpty() {
        return writes.isEmpty();
    }

    /**
     * Applies every write in order, including overwritten ones, because the changelog is the history of each document.
     */
    void apply() {
        writes.forEach(write -> base.put(write.key(), write.value()));
    }
}
