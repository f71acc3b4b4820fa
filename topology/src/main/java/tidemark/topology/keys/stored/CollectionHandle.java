package tidemark.topology.keys.stored;

/**
 * A key that one command has opened as a hash, list, set or sorted set. A missing key is an empty collection, and an
 * empty collection is saved as a missing key.
 */
final class CollectionHandle {
    private final Database database;
    private final byte[] key;
    private final RedisType kind;
    private final KeyState found;
    private long id;

    CollectionHandle(Database database, byte[] key, RedisType kind) {
        this.database = database;
        this.key = key;
        this.kind = kind;
        this.found = database.find(key, kind);
        this.id = found.content().id();
    }

    UndoableStore store() {
        return database.store();
    }

    ValueDescriptor found() {
        return found.content();
    }

    /**
     * Returns the prefix of the elements. This allocates an id for a missing key, so a read of one must not call it.
     */
    StoreKey prefix() {
        if (id == ValueDescriptor.INLINE) {
            id = database.newId();
        }
        return database.entriesOf(id);
    }

    /** Leaves all elements for the sweep to delete. New elements get a new prefix. */
    void abandonElements() {
        database.retire(id);
        id = ValueDescriptor.INLINE;
    }

    /**
     * Saves the key, which counts as a change for WATCH. Call it once, last. An empty collection must have no entries
     * left.
     */
    void save(long size, long mark) {
        if (size == 0) {
            database.unlink(key, found);
        } else {
            database.write(key, found, ValueDescriptor.external(kind, id, size, mark), found.keptExpiry());
        }
    }
}
