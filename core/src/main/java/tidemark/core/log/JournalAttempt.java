package tidemark.core.log;

import java.util.UUID;

/**
 * One attempt at work that must happen exactly once, such as a request with an idempotency key. Each partition keeps a
 * journal of what the work has done there, and rejects commands from any attempt but the latest that it has seen.
 *
 * @param number higher for each later attempt
 * @param expiresAt once a partition's clock is past this, it rejects every attempt and deletes the journal
 */
public record JournalAttempt(UUID journal, long number, long expiresAt) {
    public static final long NEVER = Long.MAX_VALUE;
}
