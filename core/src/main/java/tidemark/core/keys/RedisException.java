package tidemark.core.keys;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Ends one Redis command with an error reply. It is an answer and not a fault, so it has no stack trace. */
public final class RedisException extends RuntimeException {
    private final String text;
    private final @Nullable String limit;

    /** The text starts with a code, such as {@code ERR}. */
    public RedisException(String text) {
        this(text, null);
    }

    private RedisException(String text, @Nullable String limit) {
        super(text, null, false, false);
        this.text = text;
        this.limit = limit;
    }

    /**
     * For a command that Redis would have run. A client cannot expect this error, so it aborts a whole transaction.
     *
     * @param consequence is added to the reply of a command that fails alone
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

    /** The limit that the command went past, if that is why it failed. */
    public Optional<String> limit() {
        return Optional.ofNullable(limit);
    }

    public RedisReply reply() {
        return new RedisReply.Failed(text);
    }
}
