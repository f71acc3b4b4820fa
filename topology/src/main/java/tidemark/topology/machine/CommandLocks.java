package tidemark.topology.machine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tidemark.core.log.Command;
import tidemark.core.log.DocumentKey;
import tidemark.topology.state.LockTable;
import tidemark.topology.state.Stores;
import tidemark.topology.state.TransactionIntent;

/**
 * One command's dealings with locks. Nobody starves: of the commands that are being retried, the one that has waited
 * longest claims its documents, and no later transaction may lock them first. The claim cannot cause a deadlock, since
 * its owner waits only for transactions that are already past this partition.
 */
final class CommandLocks {
    /** Several times the longest pause between two retries. */
    private static final long CLAIM_MILLIS = 2_000;

    private static final long FIRST_TRY = Long.MAX_VALUE;

    /** Stands for the claim where a holder's id is expected. */
    private static final UUID CLAIMANT = new UUID(0, 0);

    private final LockTable table;
    private final long now;
    private final long since;
    private final Map<UUID, Boolean> hasLocks = new HashMap<>();
    private final Set<DocumentKey> wanted = new LinkedHashSet<>();
    private final List<UUID> released = new ArrayList<>();
    private @Nullable UUID blockedBy;

    CommandLocks(Stores stores, Command command, long now) {
        this.table = new LockTable(stores);
        this.now = now;
        this.since = command instanceof Command.Retry retry ? retry.since() : FIRST_TRY;
    }

    /** Whether the command may use this document and be done with it. */
    boolean admit(DocumentKey key) {
        if (!hasLocks.computeIfAbsent(key.index(), table::hasLocks)) {
            return true;
        }
        Optional<LockTable.Lock> lock = table.find(key);
        if (lock.isPresent()) {
            blockedBy = lock.get().holder();
            wanted.add(key);
        }
        return lock.isEmpty();
    }

    /** Whether the command may use all these documents and be done with them. */
    boolean admitAll(List<DocumentKey> keys) {
        boolean admitted = keys.stream().allMatch(this::admit);
        wanted.addAll(keys);
        return admitted;
    }

    /** Whether the command may lock all these documents. */
    boolean admitToHold(List<DocumentKey> keys) {
        if (admitAll(keys)
                && olderClaim()
                        .filter(claim -> keys.stream().anyMatch(claim.keys()::contains))
                        .isPresent()) {
            blockedBy = CLAIMANT;
        }
        return blockedBy == null;
    }

    /** Whether the index may be deleted. Nobody new can come to lock it, since its name is already gone. */
    boolean admitDeletion(UUID index) {
        if (table.hasLocks(index)) {
            blockedBy = index;
        }
        return blockedBy == null;
    }

    void take(UUID holder, TransactionIntent intent) {
        table.lock(holder, intent);
    }

    void release(UUID holder, TransactionIntent intent) {
        table.unlock(intent);
        released.add(holder);
    }

    /** Call this last. */
    LockContention settle() {
        if (since != FIRST_TRY) {
            if (blockedBy != null && olderClaim().isEmpty()) {
                table.setClaim(new LockTable.Claim(since, now + CLAIM_MILLIS, wanted));
            } else if (table.claim()
                    .filter(claim -> claim.since() == since || claim.expiresAt() < now)
                    .isPresent()) {
                table.removeClaim();
                released.add(CLAIMANT);
            }
        }
        return new LockContention(blockedBy, released);
    }

    private Optional<LockTable.Claim> olderClaim() {
        return table.claim().filter(claim -> claim.since() < since && claim.expiresAt() >= now);
    }
}
