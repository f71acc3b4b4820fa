package tidemark.topology.keys.stored;

import com.google.errorprone.annotations.CanIgnoreReturnValue;

/** The members of a set, opened for one command. */
public final class StoredSet {
    private final CollectionHandle handle;
    private final ScanIndex members;

    public StoredSet(Database database, byte[] key) {
        handle = new CollectionHandle(database, key, RedisType.SET);
        members = new ScanIndex(handle.store(), handle::prefix, handle.found().size());
    }

    public ScanIndex members() {
        return members;
    }

    /** Adds a member, and returns whether it is new. */
    public boolean add(byte[] member) {
        boolean isNew = !members.contains(member);
        if (isNew) {
            members.add(member);
        }
        return isNew;
    }

    /** Removes a member, and returns whether it existed. */
    @CanIgnoreReturnValue
    public boolean remove(byte[] member) {
        boolean wasThere = members.contains(member);
        if (wasThere) {
            members.remove(member);
        }
        return wasThere;
    }

    /** Saves the key. Call it once after all changes, and only if there were any. */
    public void save() {
        handle.save(members.size(), 0);
    }
}
