package tidemark.core.log;

import com.google.common.collect.ImmutableSortedSet;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.UUID;
import tidemark.core.keys.KeyBatch;

/**
 * One entry of a partition's log. Its effects and its {@link Answer} depend only on the log before it, so a replay
 * reproduces them.
 */
public sealed interface Command {

    /** Writes to documents, each decided on its own, in order. */
    record Write(List<Operation> operations) implements Command {}

    /**
     * Redis commands from any number of clients. If one batch stops early or is deferred, all later batches are
     * deferred.
     */
    record Keys(List<KeyBatch> batches) implements Command {}

    /**
     * Gives the partition a new version of an index's metadata. It is ignored if the partition has that version or a
     * later one.
     */
    record Define(IndexDefinition definition) implements Command {}

    /** Deletes an index permanently. Later {@link Tick}s remove its entries. */
    record Retire(UUID index) implements Command {}

    /** Changes the catalog, if it still has the expected version. */
    record ChangeCatalog(long expectedVersion, SortedMap<String, byte[]> put, SortedSet<String> remove)
            implements Command {}

    /**
     * The first command of a new owner. It records the version of the state machine's rules that this owner applies.
     */
    record Takeover(int rules) implements Command {}

    /**
     * Advances the partition's clock, and removes a limited number of entries that have expired.
     *
     * @param sweepsDeletedIndices whether it also removes a limited number of the entries of deleted indices
     */
    record Tick(boolean sweepsDeletedIndices) implements Command {
        public Tick() {
            this(true);
        }
    }

    /** Forgets a limited number of swept tombstones that are older than the history. It is "busy" while more are left. */
    record TrimHistory(long historyMillis) implements Command {}

    /** Hides the earlier versions of a document from readers of the history. */
    record Purge(String index, String id, PurgeMark mark) implements Command {}

    /** Records which nodes may hold leases. An owner serves only after it has recorded itself. */
    record Lease(LeaseHolders holders) implements Command {}

    /** Records that the owner has stopped answering reads. Leases on the catalog go on. */
    record ReleaseLease() implements Command {}

    /** Changes nothing. Its answer proves that no other node had taken over when it was appended. */
    record Barrier() implements Command {}

    /** A barrier that also makes the owner commit its changelog at once. */
    record Publish() implements Command {}

    /** Runs and commits a transaction that involves only this partition. */
    record Transact(List<TransactionStep> steps) implements Command {}

    /**
     * The first phase of two-phase commit: runs this partition's steps, locks their documents and buffers their writes.
     */
    record Prepare(Transaction transaction, List<TransactionStep> steps) implements Command {}

    /**
     * Commits or aborts a transaction on this partition, unless it has already ended. Only the home partition may be
     * asked to commit an undecided transaction.
     *
     * @param time at home, the earliest commit time that all partitions allow; elsewhere, the time that home chose
     */
    record Finish(Transaction transaction, Transaction.Decision proposed, boolean atHome, long time)
            implements Command {
        public Finish(Transaction transaction, Transaction.Decision proposed, boolean atHome) {
            this(transaction, proposed, atHome, Envelope.UNDATED);
        }
    }

    /**
     * Runs a {@link KeyCommit} atomically with a commit, which is a {@link Transact} or the home partition's
     * {@link Finish}.
     */
    record Conclude(Command commit, KeyCommit keyCommit) implements Command {}

    /**
     * Rolls back a single-partition transaction and applies a write in the same step, so that no other write comes
     * between.
     */
    record Release(Transaction transaction, Operation operation) implements Command {}

    /**
     * Tells the home partition that every partition has applied a commit, so that it can drop its record of the
     * decision.
     */
    record Forget(Transaction transaction) implements Command {}

    /**
     * Puts entries into a shard of a staged index. They come from shard {@code sourceShard} of {@code sourceShards},
     * which matters only if that is more shards than the staged index has.
     */
    record Load(UUID index, int shard, int sourceShard, int sourceShards, List<ShardEntry> entries)
            implements Command {}

    /** A step of restoring a backup into a cluster that has never held data. */
    record Restore(UUID backup, BackupRestoreStep step) implements Command {}

    /**
     * Resends a command that found a document locked. The command with the earliest {@code since} gets the lock next.
     */
    record Retry(long since, Command command) implements Command {}

    /**
     * Runs a {@link Write}, {@link Transact} or {@link Prepare}, and records its result in a journal atomically with
     * its effects. With a {@link Barrier}, it records only the memo, unless that is empty.
     */
    record Recorded(JournalRecording recording, Command command) implements Command {}

    /** Fences all earlier attempts, and reads their journal starting at the entry {@code from}. */
    record Recall(JournalAttempt attempt, long from) implements Command {}

    /**
     * Asks for permission to run a request that has an idempotency key. The key and the request are given as hashes.
     *
     * @param displace whether to begin even though another attempt has not ended
     * @param rights a hash for each of the sender's rights. They must include those of every earlier attempt, whose
     *     results may show what only those rights allowed
     */
    record Claim(UUID key, UUID request, boolean displace, ImmutableSortedSet<Long> rights) implements Command {}

    /** Ends an attempt at a claimed request. If it produced a reply, that is stored and returned to retries. */
    record Settle(UUID key, JournalAttempt attempt, Optional<byte[]> reply) implements Command {}

    default boolean mayChangeCatalog() {
        return this instanceof ChangeCatalog
                || (this instanceof Restore restore && restore.step() instanceof BackupRestoreStep.Claim);
    }
}
