package tidemark.core.keys;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Ends one Redis command with an error reply. It is an answer and not a fault, so it has no stack trace. */
public final class CommandException extends RuntimeException {
    private final String text;
    private final @Nullable String limit;

    /** The text starts with a code, such as {@code ERR}. */
    public CommandException(String text) {
        this(text, null);
    }

    private CommandException(String text, @Nullable String limit) {
        super(text, null, false, false);
        this.text = text;
        this.limit = limit;
    }

    /**
     * For a command that Redis would have run. A client cannot expect this error, so it aborts a whole transaction.
     *
     * @param consequence is added to the reply of a command that fails alone
     */
    public static CommandException pastLimit(String limit, String consequence) {
        return new CommandException("ERR " + limit + consequence, limit);
    }

    public static CommandException error(String reason) {
        return new CommandException("ERR " + reason);
    }

    public static CommandException syntax() {
        return error("syntax error");
    }

    public static CommandException arity(String command) {
        return error("wrong number of arguments for '" + command + "' command");
    }

    public static CommandException wrongType() {
        return new CommandException("WRONGTYPE Operation against a key holding the wrong kind of value");
    }

    /** The limit that the command went past, if that is why it failed. */
    public Optional<String> limit() {
        return Optional.ofNullable(limit);
    }

    public Reply reply() {
        return new Reply.Failed(text);
    }
}
