package tidemark.bench.workload;

/** The server lacks what a workload needs, which is no failure. */
public final class Unsupported extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unsupported(String reason) {
        super(reason);
    }
}
