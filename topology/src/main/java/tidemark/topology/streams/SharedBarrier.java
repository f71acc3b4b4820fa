package tidemark.topology.streams;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tidemark.core.log.Answer;

/**
 * Lets concurrent reads share barrier commands. An owner appends a barrier before a read to prove that it is up to
 * date, and all reads that arrive while one barrier is in flight share the next. Any thread may call.
 */
final class SharedBarrier {
    private final Supplier<CompletableFuture<Answer>> append;
    private CompletableFuture<Answer> latest = CompletableFuture.completedFuture(new Answer.Applied());
    private @Nullable CompletableFuture<Answer> notYetAppended;

    SharedBarrier(Supplier<CompletableFuture<Answer>> append) {
        this.append = append;
    }

    /**
     * Returns the answer to a barrier that is appended after this call began. An earlier barrier would prove nothing.
     */
    synchronized CompletableFuture<Answer> next() {
        if (notYetAppended == null) {
            // The append is asynchronous, because the earlier answer arrives on the stream thread, which must not
            // block.
            notYetAppended = latest.handle((answer, failure) -> true).thenComposeAsync(done -> appendNow());
            latest = notYetAppended;
        }
        return notYetAppended;
    }

    private CompletableFuture<Answer> appendNow() {
        synchronized (this) {
            notYetAppended = null;
        }
        return append.get();
    }
}
