package tidemark.core.error;

/** A refusal on its way to the client. Every other exception is a fault of ours or of the machine. */
public final class TidemarkException extends RuntimeException {
    private final Failure failure;

    TidemarkException(Failure failure) {
        // An answer, not a fault: a stack trace would cost time and tell nobody anything.
        super(failure.reason(), null, false, false);
        this.failure = failure;
    }

    public Failure failure() {
        return failure;
    }
}
