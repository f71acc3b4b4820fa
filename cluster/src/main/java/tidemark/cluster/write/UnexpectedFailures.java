package tidemark.cluster.write;

import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;

/**
 * Turns a bug that one input triggers into a failure of that input alone. Otherwise it would fail the other writes of
 * the request, or block a stream of writes for good.
 */
public final class UnexpectedFailures {
    private static final Logger LOG = LoggerFactory.getLogger(UnexpectedFailures.class);

    private UnexpectedFailures() {}

    /**
     * Runs the computation, and converts an unexpected exception into a {@link TidemarkException}. The computation must
     * do no I/O, so that a retry would only fail again.
     */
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
