package tidemark.core.keys;

/** The condition that a key has not changed since a position, which is what {@link KeyVerb#WATCH} replies. */
public record KeyWatch(KeyName key, long position) {}
