package tidemark.core.shard;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import tidemark.core.error.Failure;
import tidemark.core.error.TidemarkException;

/**
 * Waits for the futures that shard operations return. All of them complete within a bounded time, so no timeout is
 * needed.
 */
public final class ShardFutures {

    private ShardFutures() {}

    /** Returns the refusal that a future failed with, or empty if it failed with any other exception. */
    public static Optional<Failure> failureOf(Throwable thrown) {
        Throwable cause = thrown instanceof CompletionException ? thrown.getCause() : thrown;
        return cause instanceof TidemarkException refusal ? Optional.of(refusal.failure()) : Optional.empty();
    }

    /**
     * Returns the result, or throws the shard's own {@link TidemarkException} without the {@link CompletionException}
     * around it.
     */
    public static <T> T await(CompletableFuture<T> promise) {
        try {
            return promise.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof TidemarkException refusal ? refusal : e;
        }
    }
}
