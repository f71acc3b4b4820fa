package tidemark.core.keys;

import java.util.List;
import tidemark.core.error.Failure;

/** What became of a {@link KeyBatch}. */
public sealed interface BatchResult {
    /** A reply for each command. A batch that is not atomic may have fewer, and must send the other commands again. */
    record Ran(List<RedisReply> replies) implements BatchResult {}

    /** A watched key had changed; nothing ran. */
    record WatchTripped() implements BatchResult {}

    /** A command of an atomic batch went past a limit, and the whole batch was undone. */
    record Aborted(Failure failure) implements BatchResult {}

    /** Nothing ran, because the log's command had done its share of work. Send it again. */
    record Deferred() implements BatchResult {}
}
