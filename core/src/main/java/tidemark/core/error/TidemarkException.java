package tidemark.core.error;

/** Carries a {@link Failure} to the client. Any other exception means a bug or a failure of the machine. */
public final class TidemarkException extends RuntimeException {
    private final Failure failure;

    TidemarkException(Failure failure) {
        // This is an expected response and not a bug, so the cost of a stack trace is skipped.
        super(failure.reason(), null, false, false);
        this.failure = failure;
    }

    public Failure failure() {
        return failure;
    }
}
