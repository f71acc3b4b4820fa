package tidemark.topology.keys.stored;

/** A key opened as a collection, for one command. A missing key is an empty collection, and the other way round. */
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

    /** Where the elements lie. Asking gives a missing key its id, so a command that only reads one must not. */
    StoreKey place() {
        if (id == ValueDescriptor.INLINE) {
            id = database.newId();
        }
        return database.entriesOf(id);
    }

    /** Leaves all elements to be swept, and moves to a new place. */
    void abandonElements() {
        database.retire(id);
        id = ValueDescriptor.INLINE;
    }

    /** Records a change, which trips watches. Call it once, last. An empty collection must have no entries left. */
    void save(long size, long mark) {
        if (size == 0) {
            database.unlink(key, found);
        } else {
            database.write(key, found, ValueDescriptor.apart(kind, id, size, mark), found.keptExpiry());
        }
    }
}
