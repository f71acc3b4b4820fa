package tidemark.cli.client;

/** Stops a command, with a one-line message that tells the user what to do. */
public final class ClientException extends RuntimeException {
    public ClientException(String message) {
        super(message);
    }

    public ClientException(String message, Throwable cause) {
        super(message, cause);
    }
}
