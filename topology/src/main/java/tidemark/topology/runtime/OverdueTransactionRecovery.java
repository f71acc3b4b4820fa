package tidemark.topology.runtime;

import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.log.Transaction;
import tidemark.core.shard.ShardOwners;
import tidemark.core.transaction.ProtocolRunner;
import tidemark.core.transaction.TransactionRecovery;

/**
 * Runs a {@link TransactionRecovery} for each overdue transaction that an owner reports, each on its own virtual
 * thread. If a recovery fails, the owner reports the transaction again. Any thread may call.
 */
final class OverdueTransactionRecovery {
    private static final Logger LOG = LoggerFactory.getLogger(OverdueTransactionRecovery.class);

    private final ShardOwners owners;
    private final Set<UUID> inProgress = ConcurrentHashMap.newKeySet();

    OverdueTransactionRecovery(ShardOwners owners) {
        this.owners = owners;
    }

    void report(Transaction transaction) {
        if (inProgress.add(transaction.id())) {
            owners.environment().startThread("recovery", () -> {
                try {
                    if (new ProtocolRunner(owners).run(TransactionRecovery.of(transaction))) {
                        LOG.info("Ended the overdue transaction {} in place of its coordinator", transaction.id());
                    }
                } finally {
                    inProgress.remove(transaction.id());
                }
            });
        }
    }
}
