package tidemark.search.query;

/** What the terms of a text must be in a document. */
enum MatchKind {
    /** Anywhere. */
    TERMS,
    /** Anywhere, and the last may be the start of a longer one. */
    BOOL_PREFIX,
    /** In order. */
    PHRASE,
    /** In order, and the last may be the start of a longer one. */
    PHRASE_PREFIX;

    /** The same, with the last term taken as it is. */
    MatchKind whole() {
        return isPhrase() ? PHRASE : TERMS;
    }

    boolean isPhrase() {
        return this == PHRASE || this == PHRASE_PREFIX;
    }
}
