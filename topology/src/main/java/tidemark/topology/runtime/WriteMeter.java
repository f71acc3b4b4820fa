package tidemark.topology.runtime;

import java.util.concurrent.atomic.LongAdder;
import tidemark.core.cluster.WriteCounts;
import tidemark.core.error.ErrorType;
import tidemark.core.keys.BatchResult;
import tidemark.core.log.Answer;
import tidemark.core.write.Verdict;
import tidemark.core.write.WriteOutcome;
import tidemark.topology.machine.PartitionMachine.Decision;

/** Counts the document writes, conflicts and Redis commands that this node's partitions decide. Any thread may call. */
final class WriteMeter {
    private final LongAdder documents = new LongAdder();
    private final LongAdder conflicts = new LongAdder();
    private final LongAdder keyCommands = new LongAdder();

    void count(Decision decision) {
        long written = count(decision.answer());
        // The answers to a prepare and to a resend mention writes that this command did not make.
        if (decision.concernsIndexers()) {
            documents.add(written);
        }
    }

    /** Counts a conflict that was answered without a command in the log. */
    void countConflict() {
        conflicts.increment();
    }

    WriteCounts counts() {
        return new WriteCounts(documents.sum(), conflicts.sum(), keyCommands.sum());
    }

    /**
     * Counts the conflicts and Redis commands in an answer, and returns the number of document writes that it mentions.
     */
    private long count(Answer answer) {
        long written = 0;
        switch (answer) {
            case Answer.Verdicts write -> {
                for (Verdict verdict : write.verdicts()) {
                    written += count(verdict);
                }
            }
            case Answer.Halted halted -> written = count(halted.verdict());
            case Answer.Ran ran -> written = ran.writes();
            case Answer.Finished finished -> written = finished.stamps().size();
            case Answer.Concluded concluded -> {
                keyCommands.add(concluded.keyReplies().size());
                written = count(concluded.commit());
            }
            case Answer.KeyResults keys -> keys.results().forEach(this::count);
            case Answer.WatchTripped() -> conflicts.increment();
            default -> {}
        }
        return written;
    }

    private long count(Verdict verdict) {
        if (verdict instanceof WriteOutcome.Failed failed && failed.failure().is(ErrorType.VERSION_CONFLICT_ENGINE)) {
            conflicts.increment();
        }
        return verdict instanceof WriteOutcome.Done done && done.result() != WriteOutcome.Result.NOOP ? 1 : 0;
    }

    private void count(BatchResult result) {
        switch (result) {
            case BatchResult.Ran ran -> keyCommands.add(ran.replies().size());
            case BatchResult.WatchTripped() -> conflicts.increment();
            case BatchResult.Deferred() -> {}
            case BatchResult.Aborted aborted -> {}
        }
    }
}
