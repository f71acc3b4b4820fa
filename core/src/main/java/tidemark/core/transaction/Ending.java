package tidemark.core.transaction;

import java.util.List;
import tidemark.core.error.Failure;
import tidemark.core.keys.Reply;
import tidemark.core.log.StepResult;
import tidemark.core.write.Verdict;

/** What one attempt at a transaction came to. */
public sealed interface Ending {

    /** Every partition has applied it. There is a result for each step, and a reply for each command on keys. */
    record Committed(List<StepResult> results, List<Reply> keyReplies) implements Ending {}

    /** Nothing was applied, because a watched key had changed. */
    record WatchTripped() implements Ending {}

    /** Nothing was applied, because the catalog had changed. */
    record Stale() implements Ending {}

    /** Nothing was applied. This is the first step that failed, or that needs something done before a retry. */
    record Halted(int position, Verdict verdict) implements Ending {}

    /** Nothing was applied, because it ran out of time. Another attempt must outlive this clock of a partition. */
    record Expired(long clock) implements Ending {}

    /** Nothing was applied, unless the failure is an {@code outcome_unknown_exception}. */
    record Failed(Failure failure) implements Ending {}
}
