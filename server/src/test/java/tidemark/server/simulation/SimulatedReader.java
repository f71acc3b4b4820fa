package tidemark.server.simulation;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tidemark.core.error.ErrorType;
import tidemark.core.log.DocumentKey;
import tidemark.core.shard.RecentChanges.Change;
import tidemark.core.shard.ShardId;
import tidemark.core.shard.ShardOwners;
import tidemark.core.write.StoredDocument;
import tidemark.topology.state.DocumentTable;
import tidemark.topology.state.ProgressTable;
import tidemark.topology.state.Stores;

/**
 * What a searchable copy of a shard shows. It stands in for Lucene, and gets its documents as an indexer does: from the
 * committed changelog, and from the owner's recent changes.
 */
record SimulatedReader(Map<String, StoredDocument> documents, long position) {
    /** Opens a reader on these ids that shows at least a position. It waits for the changelog if it must. */
    static SimulatedReader open(
            SimulatedKafka kafka,
            ShardOwners owners,
            ShardId shard,
            List<String> ids,
            long position,
            Duration timeout) {
        for (Stopwatch waited = owners.environment().startStopwatch();
                waited.elapsed().compareTo(timeout) < 0; ) {
            SimulatedReader committed = ofChangelog(kafka.partitions.get(shard.partition()), shard, ids);
            if (committed.position() >= position) {
                // A copy knows when nothing has changed since the position, and the fast path depends on that.
                boolean isUnchanged = owners.between(shard, position, committed.position())
                        .filter(List::isEmpty)
                        .isPresent();
                return isUnchanged ? new SimulatedReader(committed.documents(), position) : committed;
            }
            Optional<List<Change>> ahead = owners.between(shard, committed.position(), position);
            if (ahead.isPresent()) {
                return new SimulatedReader(committed.with(ahead.get()), position);
            }
            owners.requestCommit(shard.partition());
            owners.environment().sleepUninterruptibly(Duration.ofMillis(200));
        }
        throw ErrorType.UNAVAILABLE_SHARDS.exception("the copy did not catch up");
    }

    Map<String, StoredDocument> with(List<Change> changes) {
        Map<String, StoredDocument> changed = new HashMap<>(documents);
        changes.forEach(change -> changed.put(change.id(), change.document()));
        return changed;
    }

    private static SimulatedReader ofChangelog(SimulatedKafka.Partition partition, ShardId shard, List<String> ids) {
        Stores stores = new Stores(new SimulatedStore(partition.documents), new SimulatedStore(partition.internal));
        Map<String, StoredDocument> documents = new HashMap<>();
        for (String id : ids) {
            new DocumentTable(stores)
                    .live(new DocumentKey(shard.index(), shard.number(), id))
                    .ifPresent(document -> documents.put(id, document));
        }
        return new SimulatedReader(documents, new ProgressTable(stores).read().position());
    }
}
