package tidemark.core.log;

import java.util.UUID;

/**
 * One try at a piece of work that must happen once, such as a request with an idempotency key. Each partition keeps a
 * journal of what the work has done there, and obeys only the latest attempt that it has heard of.
 *
 * @param number higher for each later attempt
 * @param expiresAt once a partition's clock is past this, it obeys no attempt, and sweeps the journal away
 */
public record JournalAttempt(UUID journal, long number, long expiresAt) {
    public static final long NEVER = Long.MAX_VALUE;
}
