package tidemark.cluster.write;

import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import tidemark.core.cluster.Cluster;
import tidemark.core.error.Failure;
import tidemark.core.log.JournalAttempt;
import tidemark.core.shard.ShardIndexers;
import tidemark.core.shard.ShardOwners;

/** The services that all the doors of a node write through. Any thread may call. */
public record WriteServices(
        ShardOwners owners,
        CatalogService catalogs,
        WriteService writes,
        TransactionService transactions,
        IndexMaintenance maintenance) {

    public static WriteServices over(
            Cluster cluster, ShardOwners owners, ShardIndexers indexers, CatalogService catalogs) {
        return new WriteServices(
                owners,
                catalogs,
                new WriteService(cluster, owners, indexers, catalogs),
                new TransactionService(cluster, owners, indexers, catalogs),
                new IndexMaintenance(owners, indexers));
    }

    /**
     * Unless the attempt is number 1, this shuts out the earlier ones and learns what they did, for which it needs every
     * partition.
     *
     * @param firstNumber the lowest that has not been released
     * @param isFinal whether a refusal stands for good, or leaves its part to a later attempt
     */
    public Journal openJournal(JournalAttempt attempt, long firstNumber, Predicate<Failure> isFinal) {
        NavigableMap<Long, Receipt> earlier = attempt.number() == 1
                ? new TreeMap<>()
                : new JournalRecovery(owners, catalogs, attempt, firstNumber).gather();
        Journal journal = new Journal(this, new Recorder(owners, attempt, isFinal), earlier);
        journal.releaseBelow(firstNumber);
        return journal;
    }
}
