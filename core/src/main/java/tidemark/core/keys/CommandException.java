package tidemark.core.keys;

/** Ends one Redis command with an error reply. It is an answer and not a fault, so it has no stack trace. */
public final class CommandException extends RuntimeException {
    private final String text;

    /** The text starts with a code, such as {@code ERR}. */
    public CommandException(String text) {
        super(text, null, false, false);
        this.text = text;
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

    public Reply reply() {
        return new Reply.Failed(text);
    }
}
