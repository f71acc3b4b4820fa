package tidemark.core.log;

import java.util.List;
import java.util.Optional;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.keys.BatchResult;
import tidemark.core.keys.RedisReply;
import tidemark.core.write.Verdict;

/** The result that a partition's state machine returns for a {@link Command}. */
public sealed interface Answer {

    /** A verdict for each operation of a write, in order. */
    record Verdicts(List<Verdict> verdicts) implements Answer {
        /**
         * Returns the verdicts of a write's answer. Throws for any other answer, which means that the write was not
         * applied.
         */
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

    /** The catalog's version was not the expected one; nothing was changed. */
    record Stale() implements Answer {}

    /** The command reached the log after its deadline; nothing was changed. */
    record Late() implements Answer {}

    /** The command's owner had been replaced by the time it reached the log; nothing was changed. */
    record Fenced() implements Answer {}

    /** The command would have stored a record that is too large for the topics; nothing was changed. */
    record TooLarge() implements Answer {}

    /** A transaction or another attempt has locked what the command needs; nothing was changed. */
    record Busy() implements Answer {}

    /**
     * A result for each step of a transaction, and the number of writes that the steps made.
     *
     * @param earliestCommit in the answer to a {@link Command.Prepare}, the partition's commit time
     */
    record Ran(List<StepResult> results, int writes, long earliestCommit) implements Answer {
        public Ran(List<StepResult> results, int writes) {
            this(results, writes, Envelope.UNDATED);
        }

        public Ran stamped(List<WritePosition> stamps) {
            return new Ran(
                    results.stream().map(result -> result.stamped(stamps)).toList(), writes);
        }
    }

    /** This step, counted from 0 within the command, failed or cannot run yet. Nothing will be written. */
    record Halted(int step, Verdict verdict) implements Answer {}

    /** The answer to a transaction's commit, and the replies of the Redis commands in its {@link KeyCommit}. */
    record Concluded(Answer commit, List<RedisReply> keyReplies) implements Answer {}

    /** A watched key had changed, so the transaction did not commit. */
    record WatchTripped() implements Answer {}

    /** A command on keys went past a limit, so the transaction did not commit. */
    record Aborted(Failure failure) implements Answer {}

    /** The transaction has expired by the partition's clock, or it was already prepared or finished. */
    record Expired(long clock) implements Answer {}

    /** How a transaction ended on this partition. If it committed, there is a position for each of its writes, and their commit time. */
    record Finished(Transaction.Decision decision, List<WritePosition> stamps, long time) implements Answer {
        public Finished(Transaction.Decision decision, List<WritePosition> stamps) {
            this(decision, stamps, Envelope.UNDATED);
        }
    }

    /** A later attempt has begun, or the journal has expired; nothing was changed. */
    record Superseded() implements Answer {}

    /** One page of a journal's entries, and the position of the next page if there is one. */
    record Recalled(List<JournalEntry> entries, Optional<Long> next) implements Answer {}

    /** The sender of a {@link Command.Claim} may make this attempt. */
    record Granted(JournalAttempt attempt) implements Answer {}

    /** The claimed request has already completed with this reply. */
    record Replied(byte[] reply) implements Answer {}

    /** The idempotency key was already used for a different request. */
    record KeyTaken() implements Answer {}

    /** The sender of a {@link Command.Claim} lacks a right that an earlier attempt had. */
    record RightsLost() implements Answer {}
}
