package tidemark.core.log;

import java.util.List;
import tidemark.core.keys.BatchResult;
import tidemark.core.write.Verdict;

/** What the processor says to a command. */
public sealed interface Answer {

    /** A verdict for each operation of a write, in order. */
    record Verdicts(List<Verdict> verdicts) implements Answer {}

    /** For each pipeline of key commands, a result for each batch. */
    record KeyResults(List<List<BatchResult>> pipelines) implements Answer {}

    record Applied() implements Answer {}

    /** The catalog had moved on; nothing was changed. */
    record Stale() implements Answer {}

    /** The command reached the log after its deadline; nothing was changed. */
    record Late() implements Answer {}
}
