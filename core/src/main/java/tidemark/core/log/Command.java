package tidemark.core.log;

import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.UUID;
import tidemark.core.keys.KeyBatch;

/** One entry of a partition's log. Its effects and its {@link Answer} follow from the log before it alone. */
public sealed interface Command {

    /** Writes to documents, each decided on its own, in order. */
    record Write(List<Operation> operations) implements Command {}

    /** Commands on Redis keys, from any number of clients. Once a batch is cut short or deferred, so are all after it. */
    record Keys(List<KeyBatch> batches) implements Command {}

    /** Tells the partition's shards of a version of their index. One they already have, or an older, is ignored. */
    record Define(IndexDefinition definition) implements Command {}

    /** Deletes an index for good. Ticks sweep its entries away afterwards. */
    record Retire(UUID index) implements Command {}

    /** Changes the catalog, if it is still the version that the author saw. */
    record ChangeCatalog(long expectedVersion, SortedMap<String, byte[]> put, SortedSet<String> remove)
            implements Command {}

    /** The first command of a new owner, with the version of the rules by which it will answer. */
    record Takeover(int rules) implements Command {}

    /** Moves the clock, and sweeps a bounded number of entries that have expired or belong to a retired index. */
    record Tick() implements Command {}

    /** Changes nothing. Its answer proves that the owner has applied everything acknowledged before it. */
    record Barrier() implements Command {}

    /** A barrier that also makes the owner commit its changelog at once. */
    record Publish() implements Command {}

    /** A whole transaction that needs no other partition. */
    record Transact(List<TransactionStep> steps) implements Command {}

    /** Runs this partition's steps of a transaction, locks their documents, and holds back their writes. */
    record Prepare(Transaction transaction, List<TransactionStep> steps) implements Command {}

    /** Ends a transaction here, unless it has ended already. Only home may be asked to commit one that is undecided. */
    record Finish(Transaction transaction, Transaction.Decision proposed, boolean atHome) implements Command {}

    /** A {@link Transact}, or a {@link Finish} that proposes to commit at home, with what must happen at that moment. */
    record Conclude(Command commit, KeyCommit keyCommit) implements Command {}

    /** Rolls back a transaction that has only this partition, and writes before anyone else can. */
    record Release(Transaction transaction, Operation operation) implements Command {}

    /** Tells home that every partition has applied a commit. */
    record Forget(Transaction transaction) implements Command {}

    /** A step of restoring a backup into a cluster that has never held data. */
    record Restore(UUID backup, RestoreStep step) implements Command {}

    /** A command that has met a lock before. Whoever has been waiting since the earliest time gets the lock next. */
    record Retry(long since, Command command) implements Command {}

    /**
     * A write, transact or prepare whose effects go into a journal as they happen. With a barrier, the memo alone goes
     * there, unless it is empty.
     */
    record Recorded(JournalRecording recording, Command command) implements Command {}

    /** Shuts out all earlier attempts, and reads their journal from an entry on. */
    record Recall(JournalAttempt attempt, long from) implements Command {}

    /**
     * Asks to make an attempt at the request that an idempotency key stands for. Both are given by their hashes.
     *
     * @param displace whether to begin even though another attempt has not ended
     */
    record Claim(UUID key, UUID request, boolean displace) implements Command {}

    /** Ends an attempt at a claimed request, with the reply that resends are to get, if it came to one. */
    record Settle(UUID key, JournalAttempt attempt, Optional<byte[]> reply) implements Command {}
}
