package tidemark.core.transaction;

import java.util.List;
import tidemark.core.error.Failure;
import tidemark.core.keys.RedisReply;
import tidemark.core.log.StepResult;
import tidemark.core.write.Verdict;

/** What one attempt at a transaction came to. */
public sealed interface TransactionOutcome {

    /** Every partition has applied it. There is a result for each step, and a reply for each command on keys. */
    record Committed(List<StepResult> results, List<RedisReply> keyReplies) implements TransactionOutcome {}

    /** Nothing was applied, because a watched key had changed. */
    record WatchTripped() implements TransactionOutcome {}

    /** Nothing was applied, because the catalog had changed. */
    record Stale() implements TransactionOutcome {}

    /** Nothing was applied. This is the first step that failed, or that needs something done before a retry. */
    record Halted(int position, Verdict verdict) implements TransactionOutcome {}

    /** Nothing was applied, because it ran out of time. Another attempt must outlive this clock of a partition. */
    record Expired(long clock) implements TransactionOutcome {}

    /** Nothing was applied, unless the failure is an {@code outcome_unknown_exception}. */
    record Failed(Failure failure) implements TransactionOutcome {}
}
