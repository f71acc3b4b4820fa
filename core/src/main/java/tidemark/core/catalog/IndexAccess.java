package tidemark.core.catalog;

/** What a request does to an index, as far as the {@code index.blocks} settings tell requests apart. */
public enum IndexAccess {
    READ,
    WRITE,
    READ_METADATA,
    WRITE_METADATA,
    DELETE_INDEX,
    /** Never blocked, or a block could not be lifted. */
    CHANGE_BLOCKS,
    /** Never blocked, or one index would hide the health of all. */
    MONITOR
}
