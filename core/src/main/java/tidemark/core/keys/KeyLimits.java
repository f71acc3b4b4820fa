package tidemark.core.keys;

/** The size limits for Redis clients. Together they keep every command and every answer small enough for the log. */
public final class KeyLimits {
    /** The maximum size of one key, value, field or member. */
    public static final int MAX_STRING_BYTES = 32 << 20;

    /** The maximum size of one command, or of one transaction with its watches. */
    public static final int MAX_REQUEST_BYTES = 64 << 20;

    /** The maximum size of the reply to one command or one EXEC. */
    public static final int MAX_REPLY_BYTES = 48 << 20;

    /** The maximum number of words in one command: its name and its arguments. */
    public static final int MAX_WORDS = 1 << 20;

    /** The maximum number of commands in one transaction. */
    public static final int MAX_QUEUED = 100_000;

    private KeyLimits() {}
}
