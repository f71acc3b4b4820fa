package tidemark.cluster.transport;

/** The kinds of value in a message between nodes. Each value starts with the ordinal of its kind. */
enum WireTag {
    NULL,
    FALSE,
    TRUE,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    STRING,
    /** A string with surrogates, sent as UTF-16. UTF-8 would lose an unpaired surrogate. */
    CHARS,
    BYTES,
    ARRAY,
    LIST,
    SET,
    MAP,
    OPTIONAL,
    ENUM,
    RECORD,
    ADAPTED
}
