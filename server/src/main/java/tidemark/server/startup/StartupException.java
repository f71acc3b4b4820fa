package tidemark.server.startup;

/** Why a node could not start, in one line that tells the user what to do. */
public final class StartupException extends Exception {

    public StartupException(String message) {
        super(message);
    }

    public StartupException(String message, Throwable cause) {
        super(message, cause);
    }
}
