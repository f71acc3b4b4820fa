package tidemark.server.startup;

/** Thrown when a node cannot start. Its message is one line that tells the user what to do. */
public final class StartupException extends Exception {

    public StartupException(String message) {
        super(message);
    }

    public StartupException(String message, Throwable cause) {
        super(message, cause);
    }
}
