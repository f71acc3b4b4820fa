package tidemark.topology.keys.stored;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import org.jspecify.annotations.Nullable;
import tidemark.core.log.Decoder;

/** The fields of a hash and their values, opened for one command. */
public final class StoredHash {
    private final CollectionHandle handle;
    private final ScanIndex fields;

    public StoredHash(Database database, byte[] key) {
        this(new CollectionHandle(database, key, RedisType.HASH));
    }

    StoredHash(CollectionHandle handle) {
        this.handle = handle;
        this.fields =
                new ScanIndex(handle.store(), handle::prefix, handle.found().size());
    }

    public ScanIndex fields() {
        return fields;
    }

    public byte @Nullable [] get(byte[] field) {
        Decoder value = fields.size() == 0 ? null : handle.store().get(valueOf(field));
        return value == null ? null : value.rest();
    }

    /** Sets a field, and returns whether it is new. */
    @CanIgnoreReturnValue
    public boolean put(byte[] field, byte[] value) {
        boolean isNew = !fields.contains(field);
        if (isNew) {
            fields.add(field);
        }
        handle.store().putBytes(valueOf(field), value);
        return isNew;
    }

    /** Removes a field, and returns whether it existed. */
    @CanIgnoreReturnValue
    public boolean remove(byte[] field) {
        boolean wasThere = fields.contains(field);
        if (wasThere) {
            fields.remove(field);
            handle.store().remove(valueOf(field));
        }
        return wasThere;
    }

    /** Saves the key. Call it once after all changes, and only if there were any. */
    public void save() {
        handle.save(fields.size(), 0);
    }

    private StoreKey valueOf(byte[] field) {
        return handle.prefix().part('v').name(field);
    }
}
