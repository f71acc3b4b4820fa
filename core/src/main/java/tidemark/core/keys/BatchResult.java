package tidemark.core.keys;

import java.util.List;

/** What became of a {@link KeyBatch}. */
public sealed interface BatchResult {
    /** A reply for each command. A batch that is not atomic may have fewer, and must send the other commands again. */
    record Ran(List<Reply> replies) implements BatchResult {}

    /** A watched key had changed; nothing ran. */
    record WatchTripped() implements BatchResult {}

    /** Nothing ran, because the log's command had done its share of work. Send it again. */
    record Deferred() implements BatchResult {}
}
