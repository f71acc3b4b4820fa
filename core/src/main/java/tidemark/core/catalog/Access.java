package tidemark.core.catalog;

/** What a request does to an index, as far as the {@code index.blocks} settings tell requests apart. */
public enum Access {
    READ,
    WRITE,
    READ_METADATA,
    WRITE_METADATA,
    DELETE_INDEX
}
