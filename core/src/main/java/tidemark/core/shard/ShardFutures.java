package tidemark.core.shard;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import tidemark.core.error.TidemarkException;

/** Waits for what a shard has promised. Every such promise is kept or broken within a bounded time. */
public final class ShardFutures {

    private ShardFutures() {}

    /** The result, or the shard's own refusal without the wrapping that futures add. */
    public static <T> T await(CompletableFuture<T> promise) {
        try {
            return promise.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof TidemarkException refusal ? refusal : e;
        }
    }
}
