package tidemark.core.keys;

/** The condition that a key has not changed since a log position. {@link KeyVerb#WATCH} returns that position. */
public record KeyWatch(KeyName key, long position) {}
