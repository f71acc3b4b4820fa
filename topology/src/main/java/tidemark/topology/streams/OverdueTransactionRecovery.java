package tidemark.topology.streams;

import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.log.Transaction;
import tidemark.core.shard.ShardOwners;
import tidemark.core.transaction.ProtocolRunner;
import tidemark.core.transaction.TransactionRecovery;

/**
 * Runs a {@link TransactionRecovery} for each overdue transaction that an owner reports, each on its own virtual
 * thread. If a recovery fails, the owner reports the transaction again. Any thread may call. Reports are ignored after
 * closing.
 */
final class OverdueTransactionRecovery implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OverdueTransactionRecovery.class);

    private final Set<UUID> inProgress = ConcurrentHashMap.newKeySet();
    private volatile @Nullable ProtocolRunner runner;

    /** Starts accepting reports, now that the other partitions can be reached. Earlier reports were ignored. */
    void start(ShardOwners owners) {
        runner = new ProtocolRunner(owners);
    }

    void report(Transaction transaction) {
        ProtocolRunner ready = runner;
        if (ready != null && inProgress.add(transaction.id())) {
            Thread.ofVirtual().name("recovery").start(() -> {
                try {
                    if (ready.run(TransactionRecovery.of(transaction))) {
                        LOG.info("Ended the overdue transaction {} in place of its coordinator", transaction.id());
                    }
                } finally {
                    inProgress.remove(transaction.id());
                }
            });
        }
    }

    @Override
    public void close() {
        runner = null;
    }
}
