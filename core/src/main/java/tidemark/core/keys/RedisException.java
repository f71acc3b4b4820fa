package tidemark.core.keys;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Ends one Redis command with an error reply. It is an expected response and not a bug, so it has no stack trace. */
public final class RedisException extends RuntimeException {
    private final String text;
    private final @Nullable String limit;

    /** Creates an error whose text starts with a code, such as {@code ERR}. */
    public RedisException(String text) {
        this(text, null);
    }

    private RedisException(String text, @Nullable String limit) {
        super(text, null, false, false);
        this.text = text;
        this.limit = limit;
    }

    /**
     * Creates the error for a command that exceeds a limit which Redis does not have. Clients do not expect it, so
     * inside a transaction it aborts the whole transaction.
     *
     * @param consequence text to append to the reply when the command is not in a transaction
     */
    public static RedisException pastLimit(String limit, String consequence) {
        return new RedisException("ERR " + limit + consequence, limit);
    }

    public static RedisException error(String reason) {
        return new RedisException("ERR " + reason);
    }

    public static RedisException syntax() {
        return error("syntax error");
    }

    public static RedisException arity(String command) {
        return error("wrong number of arguments for '" + command + "' command");
    }

    public static RedisException wrongType() {
        return new RedisException("WRONGTYPE Operation against a key holding the wrong kind of value");
    }

    /** Returns the limit that the command went past, if that is why it failed. */
    public Optional<String> limit() {
        return Optional.ofNullable(limit);
    }

    public RedisReply reply() {
        return new RedisReply.Failed(text);
    }
}
