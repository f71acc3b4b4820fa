package tidemark.topology.state;

/** A store was read while it was closed or being rebuilt. */
public final class StoreClosedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public StoreClosedException(Throwable cause) {
        super(cause);
    }
}
