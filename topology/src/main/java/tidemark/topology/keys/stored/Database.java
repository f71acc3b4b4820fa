package tidemark.topology.keys.stored;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tidemark.core.keys.RedisException;
import tidemark.topology.state.Store;

/** One numbered database. A key whose time is past is deleted by the first command or tick that meets it. */
public final class Database {
    private static final int MAX_INLINE_BYTES = 512;

    private final Keyspace keyspace;
    private final UndoableStore store;
    private final StoreKey current;
    private DatabaseGeneration generation;

    Database(Keyspace keyspace, int number) {
        this.keyspace = keyspace;
        this.store = keyspace.store();
        this.current = StoreKey.ROOT.part('d').number(number);
        this.generation = new DatabaseGeneration(store, store.number(current, number));
    }

    public KeyState find(byte[] key) {
        KeyState state = generation.read(key);
        return state.exists() && !state.isLiveAt(keyspace.now()) ? delete(key, state) : state;
    }

    /** The key is missing, or of this kind. */
    public KeyState find(byte[] key, RedisType kind) {
        KeyState state = find(key);
        if (state.exists() && state.kind() != kind) {
            throw RedisException.wrongType();
        }
        return state;
    }

    /** Unlike finding, this leaves the keys in their slots. */
    public RedisType peek(byte[] key) {
        KeyState state = generation.read(key);
        return state.isLiveAt(keyspace.now()) ? state.kind() : RedisType.NONE;
    }

    /** Includes keys whose time is past, until something meets them. */
    public ScanIndex keys() {
        return generation.keys();
    }

    /** The value of a string, or null for a key that is none. */
    public byte @Nullable [] string(KeyState state) {
        ValueDescriptor content = state.content();
        if (content.kind() != RedisType.STRING) {
            return null;
        }
        return content.id() == ValueDescriptor.INLINE
                ? content.inline()
                : store.require(entriesOf(content.id())).rest();
    }

    /** Replaces whatever was found. A long value gets an entry of its own, so that finding its key stays cheap. */
    public void putString(byte[] key, KeyState found, byte[] value, long expiry) {
        discard(found.content());
        ValueDescriptor content = new ValueDescriptor(RedisType.STRING, ValueDescriptor.INLINE, value.length, 0, value);
        if (value.length > MAX_INLINE_BYTES) {
            content = ValueDescriptor.apart(RedisType.STRING, newId(), value.length, 0);
            store.putBytes(entriesOf(content.id()), value);
        }
        write(key, found, content, expiry);
    }

    /** An expiry that is not in the future deletes the key. */
    public void expireAt(byte[] key, KeyState found, long expiry) {
        if (expiry <= keyspace.now()) {
            delete(key, found);
        } else {
            write(key, found, found.content(), expiry);
        }
    }

    public void persist(byte[] key, KeyState found) {
        write(key, found, found.content(), KeyState.NO_EXPIRY);
    }

    /** The two must differ. */
    public void rename(byte[] from, KeyState found, byte[] to) {
        KeyState replaced = find(to);
        discard(replaced.content());
        write(to, replaced, found.content(), found.expiry());
        unlink(from, found);
    }

    @CanIgnoreReturnValue
    public KeyState delete(byte[] key, KeyState found) {
        discard(found.content());
        return unlink(key, found);
    }

    public void flush() {
        if (keys().size() > 0) {
            keyspace.retire(generation.place(), keyspace.now() + Keyspace.MEMORY_MILLIS);
            generation = generation.succeededAt(keyspace.advance());
            store.putNumber(current, generation.id());
        }
    }

    public boolean hasChanged(byte[] key, long since) {
        return find(key).changed() > since || generation.hasChanged(key, since);
    }

    /** The first keys that have expired, or whose deletion need no longer be remembered. */
    public List<byte[]> overdue(Store.ScanLimit limit) {
        return generation.expiries().due(keyspace.now(), limit).stream()
                .map(ExpiryQueue.Item::subject)
                .toList();
    }

    /** For a key that is {@link #overdue}. */
    public void sweep(byte[] key) {
        KeyState state = generation.read(key);
        if (state.exists()) {
            delete(key, state);
        } else {
            generation.forget(key, state);
        }
    }

    boolean mayHaveExpired() {
        return generation.expiries().mayHaveDue(keyspace.now());
    }

    UndoableStore store() {
        return store;
    }

    long newId() {
        return keyspace.advance();
    }

    StoreKey entriesOf(long id) {
        return generation.entriesOf(id);
    }

    void retire(long id) {
        keyspace.retire(entriesOf(id), keyspace.now());
    }

    /** Deletes the key, and leaves its entries to the caller. */
    @CanIgnoreReturnValue
    KeyState unlink(byte[] key, KeyState found) {
        return write(key, found, ValueDescriptor.NONE, keyspace.now() + Keyspace.MEMORY_MILLIS);
    }

    @CanIgnoreReturnValue
    KeyState write(byte[] key, KeyState found, ValueDescriptor content, long expiry) {
        KeyState state = new KeyState(keyspace.advance(), expiry, content);
        generation.write(key, found, state);
        return state;
    }

    private void discard(ValueDescriptor content) {
        if (content.id() == ValueDescriptor.INLINE) {
            return;
        }
        if (content.kind() == RedisType.STRING) {
            store.remove(entriesOf(content.id()));
        } else {
            retire(content.id());
        }
    }
}
