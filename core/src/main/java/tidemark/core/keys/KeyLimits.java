package tidemark.core.keys;

/** What Redis clients may ask for. Together these keep every command and every answer within what the log carries. */
public final class KeyLimits {
    /** One key, value, field or member. */
    public static final int MAX_STRING_BYTES = 32 << 20;

    /** One command, or one transaction with its watches. */
    public static final int MAX_REQUEST_BYTES = 64 << 20;

    /** The reply to one command, or to one EXEC. */
    public static final int MAX_REPLY_BYTES = 48 << 20;

    /** The words of one command. */
    public static final int MAX_WORDS = 1 << 20;

    /** The commands of one transaction. */
    public static final int MAX_QUEUED = 100_000;

    private KeyLimits() {}
}
