package tidemark.core.keys;

import java.util.List;
import tidemark.core.error.Failure;

/** The result of running a {@link KeyBatch}. */
public sealed interface BatchResult {
    /**
     * The commands' replies. A batch that is not atomic may stop early, and the sender must then resend the remaining
     * commands.
     */
    record Ran(List<RedisReply> replies) implements BatchResult {}

    /** A watched key had changed; nothing ran. */
    record WatchTripped() implements BatchResult {}

    /** A command of an atomic batch went past a limit, and the whole batch was undone. */
    record Aborted(Failure failure) implements BatchResult {}

    /** Nothing ran, because earlier batches used up the log command's work budget. The sender must resend the batch. */
    record Deferred() implements BatchResult {}
}
