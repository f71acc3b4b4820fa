package tidemark.core.transaction;

import java.util.List;
import tidemark.core.error.Failure;
import tidemark.core.keys.RedisReply;
import tidemark.core.log.StepResult;
import tidemark.core.write.Verdict;

/** The outcome of one attempt at a transaction. */
public sealed interface TransactionOutcome {

    /**
     * Every partition has applied the transaction. There is a result for each step, and a reply for each Redis command
     * on keys.
     */
    record Committed(List<StepResult> results, List<RedisReply> keyReplies) implements TransactionOutcome {}

    /** Nothing was applied, because a watched key had changed. */
    record WatchTripped() implements TransactionOutcome {}

    /** Nothing was applied, because the catalog had changed. */
    record Stale() implements TransactionOutcome {}

    /** Nothing was applied. This is the first step that failed, or that needs something done before a retry. */
    record Halted(int position, Verdict verdict) implements TransactionOutcome {}

    /**
     * Nothing was applied, because the attempt timed out. A retry must expire later than this reading of a partition's
     * clock.
     */
    record Expired(long clock) implements TransactionOutcome {}

    /** Nothing was applied, unless the failure is an {@code outcome_unknown_exception}. */
    record Failed(Failure failure) implements TransactionOutcome {}
}
