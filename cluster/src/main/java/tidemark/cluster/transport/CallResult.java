package tidemark.cluster.transport;

import org.jspecify.annotations.Nullable;
import tidemark.core.error.Failure;

/** The value or the failure of a remote call, as the called node sends it back. */
sealed interface CallResult {
    record Value(@Nullable Object value) implements CallResult {}

    record Refusal(Failure failure) implements CallResult {}
}
