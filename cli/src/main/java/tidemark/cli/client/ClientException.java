package tidemark.cli.client;

/** Why a command cannot go on, in one line that tells the user what to do. */
public final class ClientException extends RuntimeException {
    public ClientException(String message) {
        super(message);
    }

    public ClientException(String message, Throwable cause) {
        super(message, cause);
    }
}
