package tidemark.topology.keys.stored;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import tidemark.topology.state.InternalKey;

/** A key of the store, which is also the prefix of everything that belongs under it. */
record Place(byte[] bytes) {
    static final Place ROOT = new Place(InternalKey.KEYS.bytes());

    private static final int MAX_LITERAL_BYTES = 128;

    Place part(char tag) {
        return then(new byte[] {(byte) tag});
    }

    Place number(long number) {
        return then(Longs.toByteArray(number));
    }

    /** A long name is stood for by its digest, since the store's keys must stay small. */
    Place name(byte[] name) {
        return name.length <= MAX_LITERAL_BYTES
                ? part('=').then(name)
                : part('#').then(Hashing.sha256().hashBytes(name).asBytes());
    }

    Place then(byte[] suffix) {
        return new Place(Bytes.concat(bytes, suffix));
    }
}
