package tidemark.topology.machine;

import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.log.LogLimits;

/**
 * Limits the work that one log command does on documents. It is checked between operations and never interrupts one,
 * unlike the budget of Redis commands. Work is counted in bytes, script steps and tokens and never in time, so that a
 * replay stops at the same point.
 */
final class DocumentWorkBudget {
    private static final long MAX_BYTES = 32 << 20;
    private static final long MAX_SCRIPT_STEPS = 10_000_000;
    private static final long MAX_TOKENS = 10_000_000;

    private final LogLimits limits;

    /** A transaction's writes and its results must each fit into one record. */
    private final long maxBytes;

    private long bytes;
    private long scriptSteps;
    private long tokens;

    DocumentWorkBudget(LogLimits limits) {
        this.limits = limits;
        this.maxBytes = Math.min(MAX_BYTES, limits.payloadBytes());
    }

    LogLimits limits() {
        return limits;
    }

    void spendBytes(long count) {
        bytes += count;
    }

    void spendScriptSteps(long count) {
        scriptSteps += count;
    }

    void spendTokens(long count) {
        tokens += count;
    }

    Failure tooMuchForOneTransaction() {
        if (tokens >= MAX_TOKENS) {
            return ErrorType.CONTENT_TOO_LONG.failure(
                    "on each partition, the documents that a transaction updates must give fewer than " + MAX_TOKENS
                            + " tokens in analysis");
        }
        return ErrorType.CONTENT_TOO_LONG.failure(
                "on each partition, a transaction must read and write less than " + maxBytes
                        + " bytes of documents, and its scripts must take fewer than " + MAX_SCRIPT_STEPS + " steps");
    }

    /**
     * Returns whether a limit has been reached. Callers ask between operations, so every command completes at least
     * one.
     */
    boolean isSpent() {
        return bytes >= maxBytes || scriptSteps >= MAX_SCRIPT_STEPS || tokens >= MAX_TOKENS;
    }
}
