package tidemark.topology.keys.stored;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import tidemark.topology.state.InternalKey;

/** A key of the store, which is also the prefix of everything that belongs under it. */
record StoreKey(byte[] bytes) {
    static final StoreKey ROOT = new StoreKey(InternalKey.KEYS.bytes());

    private static final int MAX_LITERAL_BYTES = 128;

    StoreKey part(char tag) {
        return then(new byte[] {(byte) tag});
    }

    StoreKey number(long number) {
        return then(Longs.toByteArray(number));
    }

    /** Appends a name. A long name is replaced by its SHA-256 digest, because store keys must stay small. */
    StoreKey name(byte[] name) {
        return name.length <= MAX_LITERAL_BYTES
                ? part('=').then(name)
                : part('#').then(Hashing.sha256().hashBytes(name).asBytes());
    }

    StoreKey then(byte[] suffix) {
        return new StoreKey(Bytes.concat(bytes, suffix));
    }
}
