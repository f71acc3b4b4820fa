package tidemark.core.log;

import java.util.List;
import java.util.Optional;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.keys.BatchResult;
import tidemark.core.keys.RedisReply;
import tidemark.core.write.Verdict;

/** What the processor says to a command. */
public sealed interface Answer {

    /** A verdict for each operation of a write, in order. */
    record Verdicts(List<Verdict> verdicts) implements Answer {
        /** Refuses the only other answer that a write can get. */
        public static List<Verdict> of(Answer answer) {
            if (answer instanceof Verdicts given) {
                return given.verdicts();
            }
            throw ErrorType.UNAVAILABLE_SHARDS.exception("the write reached the log too late, and was not applied");
        }
    }

    /** A result for each batch of key commands, in order. */
    record KeyResults(List<BatchResult> results) implements Answer {}

    record Applied() implements Answer {}

    /** The catalog had moved on; nothing was changed. */
    record Stale() implements Answer {}

    /** The command reached the log after its deadline; nothing was changed. */
    record Late() implements Answer {}

    /** The command would have stored a record that the topics do not take; nothing was changed. */
    record TooLarge() implements Answer {}

    /** A transaction or another attempt holds what the command needs; nothing was changed. */
    record Busy() implements Answer {}

    /** A result for each step of a transaction, and the number of writes that they came to. */
    record Ran(List<StepResult> results, int writes) implements Answer {
        public Ran stamped(List<WritePosition> stamps) {
            return new Ran(
                    results.stream().map(result -> result.stamped(stamps)).toList(), writes);
        }
    }

    /** This step, counted from 0 within the command, failed or cannot run yet. Nothing will be written. */
    record Halted(int step, Verdict verdict) implements Answer {}

    /** A transaction committed, with this answer, and the commands on keys of its finale gave these replies. */
    record Concluded(Answer commit, List<RedisReply> keyReplies) implements Answer {}

    /** A watched key had changed, so the transaction did not commit. */
    record WatchTripped() implements Answer {}

    /** A command on keys went past a limit, so the transaction did not commit. */
    record Aborted(Failure failure) implements Answer {}

    /** The transaction's time is up by the partition's clock, or it was prepared or ended before. */
    record Expired(long clock) implements Answer {}

    /** How a transaction ended here, with a stamp for each write if it committed. */
    record Finished(Transaction.Decision decision, List<WritePosition> stamps) implements Answer {}

    /** A later attempt has begun, or the journal has expired; nothing was changed. */
    record Superseded() implements Answer {}

    /** Some entries of a journal, and where the next are to be read, if there are more. */
    record Recalled(List<JournalEntry> entries, Optional<Long> next) implements Answer {}

    /** The claimant may make this attempt. */
    record Granted(JournalAttempt attempt) implements Answer {}

    /** The claimed request has its reply. */
    record Replied(byte[] reply) implements Answer {}

    /** The idempotency key stands for another request. */
    record KeyTaken() implements Answer {}
}
