package tidemark.core.mapping;

/** What becomes of a field that the mapping does not know. */
public enum Dynamic {
    /** It is added to the mapping. */
    TRUE,
    /** It stays in the source, and is not searchable. */
    FALSE,
    /** The document is refused. */
    STRICT
}
