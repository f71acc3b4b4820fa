package tidemark.cluster.transport;

/** The kinds of value in a message between nodes. Each value starts with its kind's place in this list. */
enum WireTag {
    NULL,
    FALSE,
    TRUE,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    STRING,
    /** A string with surrogates. UTF-8 would lose one that lacks its other half. */
    CHARS,
    BYTES,
    ARRAY,
    LIST,
    SET,
    MAP,
    OPTIONAL,
    ENUM,
    RECORD,
    STAND_IN
}
