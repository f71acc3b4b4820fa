package tidemark.api.http;

import com.google.common.base.Throwables;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * Runs requests that may compute for a long time on platform threads. Every request arrives on a virtual thread, which
 * is cheap to park while a write waits for the log. But virtual threads are not preempted, so a few long searches could
 * hold up every other request.
 */
record WorkerPool(Executor threads) {
    /** Waits for the work, and throws what it throws. */
    Reply run(Supplier<Reply> work) {
        try {
            return CompletableFuture.supplyAsync(work, threads).join();
        } catch (CompletionException e) {
            Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
            throw e;
        }
    }
}
