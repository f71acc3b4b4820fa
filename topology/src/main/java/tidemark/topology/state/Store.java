package tidemark.topology.state;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A key-value store of byte arrays, sorted by the unsigned bytes of the keys. */
public interface Store {

    /** One put. A null value removes the entry. */
    record Write(byte[] key, byte @Nullable [] value) {}

    record Entry(byte[] key, byte[] value) {}

    byte @Nullable [] get(byte[] key);

    /** Stores a value, or removes the key if the value is null. */
    void put(byte[] key, byte @Nullable [] value);

    /** Returns the entries whose keys start with the prefix and are not below {@code from}, up to the limit. */
    List<Entry> scan(byte[] prefix, byte[] from, ScanLimit limit);

    /** A scan stops after this many entries, or after the one that brings their values to this many bytes. */
    record ScanLimit(int entries, long bytes) {
        public static final ScanLimit NONE = new ScanLimit(Integer.MAX_VALUE, Long.MAX_VALUE);
        public static final ScanLimit FIRST = new ScanLimit(1, Long.MAX_VALUE);
    }
}
