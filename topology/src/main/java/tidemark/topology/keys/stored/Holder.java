package tidemark.topology.keys.stored;

/** A key opened as a collection, for one command. A missing key is an empty collection, and the other way round. */
final class Holder {
    private final Database database;
    private final byte[] key;
    private final Kind kind;
    private final KeyState found;
    private long id;

    Holder(Database database, byte[] key, Kind kind) {
        this.database = database;
        this.key = key;
        this.kind = kind;
        this.found = database.find(key, kind);
        this.id = found.content().id();
    }

    Workspace store() {
        return database.store();
    }

    Content found() {
        return found.content();
    }

    /** Where the elements lie. Asking gives a missing key its id, so a command that only reads one must not. */
    Place place() {
        if (id == Content.INLINE) {
            id = database.newId();
        }
        return database.entriesOf(id);
    }

    /** Leaves all elements to be swept, and moves to a new place. */
    void abandonElements() {
        database.retire(id);
        id = Content.INLINE;
    }

    /** Records a change, which trips watches. Call it once, last. An empty collection must have no entries left. */
    void save(long size, long mark) {
        if (size == 0) {
            database.unlink(key, found);
        } else {
            database.write(key, found, Content.apart(kind, id, size, mark), found.keptExpiry());
        }
    }
}
