package tidemark.topology.machine;

import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;

/** Bounds the work of one command, counted in what the log determines and never in time. */
final class WorkBudget {
    private static final long MAX_BYTES = 32 << 20;
    private static final long MAX_SCRIPT_STEPS = 10_000_000;

    private long bytes;
    private long scriptSteps;

    void spendBytes(long count) {
        bytes += count;
    }

    void spendScriptSteps(long count) {
        scriptSteps += count;
    }

    static Failure tooMuchForOneTransaction() {
        return ErrorType.CONTENT_TOO_LONG.failure(
                "on each partition, a transaction must read and write less than " + MAX_BYTES
                        + " bytes of documents, and its scripts must take fewer than " + MAX_SCRIPT_STEPS + " steps");
    }

    /** Asked between operations, so every command gets at least one done. */
    boolean isSpent() {
        return bytes >= MAX_BYTES || scriptSteps >= MAX_SCRIPT_STEPS;
    }
}
