package tidemark.cluster.write;

import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;

/** Keeps a bug that one input brings out from failing the writes around it, or from stopping a stream of them for good. */
public final class UnexpectedFailures {
    private static final Logger LOG = LoggerFactory.getLogger(UnexpectedFailures.class);

    private UnexpectedFailures() {}

    /** Runs code that does no I/O, and so would fail again on a retry. It throws nothing but refusals. */
    public static <T> T contain(Supplier<T> computation) {
        try {
            return computation.get();
        } catch (TidemarkException refusal) {
            throw refusal;
        } catch (RuntimeException | StackOverflowError fault) {
            LOG.error("Failed to handle a write", fault);
            throw ErrorType.ILLEGAL_STATE.exception(
                    "internal error: " + fault.getClass().getName());
        }
    }
}
