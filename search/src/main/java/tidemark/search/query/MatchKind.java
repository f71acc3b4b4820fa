package tidemark.search.query;

/** How the terms of a text must appear in a document. */
enum MatchKind {
    /** The terms may appear anywhere. */
    TERMS,
    /** The terms may appear anywhere, and the last is a prefix. */
    BOOL_PREFIX,
    /** The terms must appear in order. */
    PHRASE,
    /** The terms must appear in order, and the last is a prefix. */
    PHRASE_PREFIX;

    /** Returns the corresponding kind in which the last term is not a prefix. */
    MatchKind whole() {
        return isPhrase() ? PHRASE : TERMS;
    }

    boolean isPhrase() {
        return this == PHRASE || this == PHRASE_PREFIX;
    }
}
