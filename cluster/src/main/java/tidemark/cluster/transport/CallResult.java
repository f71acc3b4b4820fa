package tidemark.cluster.transport;

import org.jspecify.annotations.Nullable;
import tidemark.core.error.Failure;

/** How a call ended on the node that ran it. */
sealed interface CallResult {
    record Value(@Nullable Object value) implements CallResult {}

    record Refusal(Failure failure) implements CallResult {}
}
