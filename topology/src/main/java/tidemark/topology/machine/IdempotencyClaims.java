package tidemark.topology.machine;

import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import tidemark.core.log.Answer;
import tidemark.core.log.Command;
import tidemark.core.log.JournalAttempt;
import tidemark.topology.state.IdempotencyKeyTable;
import tidemark.topology.state.IdempotencyKeyTable.Claim;
import tidemark.topology.state.JournalExpiries;
import tidemark.topology.state.Stores;

/**
 * Handles the commands on idempotency keys: it binds a key to a request, numbers the attempts at that request, and
 * stores the reply. An instance serves one command.
 */
final class IdempotencyClaims {
    private static final Duration LIFE = Duration.ofHours(24);

    /** The journal outlives the claim, so that an attempt granted at the last moment can still finish. */
    private static final Duration GRACE = Duration.ofHours(1);

    private final IdempotencyKeyTable table;
    private final JournalExpiries expiries;
    private final long now;

    IdempotencyClaims(Stores stores, long now) {
        this.table = new IdempotencyKeyTable(stores);
        this.expiries = new JournalExpiries(stores);
        this.now = now;
    }

    /**
     * Claims a key for a request. If the key is free, its journal gets {@code freshId}, which must never have been
     * used.
     */
    Answer claim(Command.Claim command, UUID freshId) {
        UUID key = command.key();
        Claim known = table.find(key).filter(claim -> now <= claim.expiresAt()).orElse(null);
        if (known == null) {
            long expiresAt = now + LIFE.toMillis();
            JournalAttempt first = new JournalAttempt(freshId, 1, expiresAt + GRACE.toMillis());
            expiries.addClaim(key, first);
            return grant(key, new Claim(command.request(), expiresAt, first, true, command.rights()));
        }
        if (!known.request().equals(command.request())) {
            return new Answer.KeyTaken();
        }
        if (!command.rights().containsAll(known.rights())) {
            return new Answer.RightsLost();
        }
        JournalAttempt latest = known.latest();
        Optional<byte[]> reply = table.reply(key, latest.journal());
        if (reply.isPresent()) {
            return new Answer.Replied(reply.get());
        }
        if (known.running() && !command.displace()) {
            return new Answer.Busy();
        }
        JournalAttempt next = new JournalAttempt(latest.journal(), latest.number() + 1, latest.expiresAt());
        return grant(key, new Claim(known.request(), known.expiresAt(), next, true, command.rights()));
    }

    /**
     * Ends an attempt. Only the latest attempt may store a reply, because it may have applied a write that was refused
     * in an earlier one.
     */
    Answer settle(Command.Settle command) {
        JournalAttempt attempt = command.attempt();
        Claim known = table.find(command.key())
                .filter(claim -> claim.latest().equals(attempt))
                .orElse(null);
        if (known == null) {
            return new Answer.Superseded();
        }
        table.put(command.key(), new Claim(known.request(), known.expiresAt(), attempt, false, known.rights()));
        command.reply().ifPresent(reply -> table.putReply(command.key(), attempt.journal(), reply));
        return new Answer.Applied();
    }

    private Answer grant(UUID key, Claim claim) {
        table.put(key, claim);
        return new Answer.Granted(claim.latest());
    }
}
