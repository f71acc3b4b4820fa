package tidemark.topology.keys;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import tidemark.core.error.ErrorType;
import tidemark.core.keys.BatchResult;
import tidemark.core.keys.KeyBatch;
import tidemark.core.keys.KeyCommand;
import tidemark.core.keys.KeyWatch;
import tidemark.core.keys.RedisException;
import tidemark.core.keys.RedisReply;
import tidemark.core.log.LogLimits;
import tidemark.topology.keys.stored.Database;
import tidemark.topology.keys.stored.KeyWorkBudget;
import tidemark.topology.keys.stored.Keyspace;
import tidemark.topology.keys.stored.UndoableStore;
import tidemark.topology.state.Store;
import tidemark.topology.state.Stores;

/**
 * Runs the Redis commands that one log command carries. Every method except {@link #stage} writes its changes to the
 * stores before it returns. A Redis command that fails changes nothing.
 */
public final class KeyMachine {
    private final KeyWorkBudget budget;
    private final UndoableStore store;
    private final Keyspace keyspace;
    private final SplittableRandom random;
    private final boolean limitAborts;

    /**
     * Creates a machine whose replies and writes depend only on these arguments.
     *
     * @param limitAborts whether a command that exceeds a limit rolls back its whole transaction, and not only itself
     */
    public KeyMachine(Stores stores, long now, UUID seed, LogLimits limits, boolean limitAborts) {
        this.limitAborts = limitAborts;
        this.budget = new KeyWorkBudget(limits);
        this.store = new UndoableStore(stores.internal(), budget);
        this.keyspace = new Keyspace(store, now);
        this.random = new SplittableRandom(seed.getMostSignificantBits() ^ seed.getLeastSignificantBits());
    }

    /** Runs the batches in order, and defers the rest once the log command has used up its work budget. */
    public List<BatchResult> run(List<KeyBatch> batches) {
        List<BatchResult> results = new ArrayList<>();
        for (KeyBatch batch : batches) {
            results.add(hasRoom() ? decide(batch) : new BatchResult.Deferred());
        }
        store.flush();
        return results;
    }

    /**
     * Returns whether no watched key has changed. A watched key that has expired is deleted here, and counts as
     * changed.
     */
    public boolean watchesHold(List<KeyWatch> watches) {
        boolean hold = check(watches);
        store.flush();
        return hold;
    }

    /** Runs the commands of one EXEC without checking its watches. Their writes are held back until {@link #flush}. */
    public BatchResult stage(List<KeyCommand> commands) {
        List<RedisReply> replies = new ArrayList<>();
        store.begin();
        for (KeyCommand command : commands) {
            try {
                replies.add(apply(command));
            } catch (RedisException refusal) {
                if (limitAborts && refusal.limit().isPresent()) {
                    store.rollBack();
                    return new BatchResult.Aborted(ErrorType.CONTENT_TOO_LONG.failure(
                            refusal.limit().get() + "; nothing of the transaction was applied"));
                }
                replies.add(undo(refusal));
            }
        }
        store.commit();
        return new BatchResult.Ran(replies);
    }

    public void flush() {
        store.flush();
    }

    public boolean needsSweep() {
        return keyspace.needsSweep();
    }

    /** Deletes a bounded number of expired keys, and of the entries that deleted collections and flushes have left. */
    public void sweep(Store.ScanLimit limit) {
        keyspace.sweepRetired(limit);
        for (Database database : keyspace.databases().toList()) {
            for (byte[] key : hasRoom() ? database.overdue(limit) : List.<byte[]>of()) {
                database.sweep(key);
                if (!hasRoom()) {
                    break;
                }
            }
        }
        store.keep();
        store.flush();
    }

    private BatchResult decide(KeyBatch batch) {
        if (!check(batch.watches())) {
            return new BatchResult.WatchTripped();
        }
        if (batch.atomic()) {
            return stage(batch.commands());
        }
        List<RedisReply> replies = new ArrayList<>();
        for (KeyCommand command : batch.commands()) {
            replies.add(attempt(command));
            if (!hasRoom()) {
                break;
            }
        }
        return new BatchResult.Ran(replies);
    }

    private boolean check(List<KeyWatch> watches) {
        try {
            boolean hold = watches.stream()
                    .noneMatch(watch -> keyspace.database(watch.key().database())
                            .hasChanged(watch.key().bytes(), watch.position()));
            store.keep();
            return hold;
        } catch (RedisException tooMuchWork) {
            store.undo();
            return false;
        }
    }

    private RedisReply attempt(KeyCommand command) {
        try {
            return apply(command);
        } catch (RedisException refusal) {
            return undo(refusal);
        }
    }

    private RedisReply apply(KeyCommand command) {
        RedisReply reply = KeyCommandDispatcher.run(new KeyCommandCall(command, keyspace, budget, random));
        budget.spendOn(reply);
        store.keep();
        return reply;
    }

    private RedisReply undo(RedisException refusal) {
        store.undo();
        return refusal.reply();
    }

    private boolean hasRoom() {
        budget.renew();
        return !budget.isLogCommandFull();
    }
}
