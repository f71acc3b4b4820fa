package tidemark.core.cluster;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import tidemark.core.log.PartitionProgress;

/**
 * The status that a node reports to the others. The maps are keyed by partition.
 *
 * @param owned the partitions that the node owns
 * @param standbys the partitions for which the node keeps an up-to-date copy of the stores, so that it can take over
 *     quickly
 * @param clock the node's reading of the {@link ClusterClock}
 */
public record NodeStatus(
        NodeInfo node,
        Map<Integer, PartitionProgress> owned,
        Set<Integer> standbys,
        Map<Integer, SearchCopy> indexed,
        WriteCounts writes,
        Optional<DiskShortage> diskShortage,
        long clock) {

    /** Creates the status of a node that has enough disk space. */
    public NodeStatus(
            NodeInfo node,
            Map<Integer, PartitionProgress> owned,
            Set<Integer> standbys,
            Map<Integer, SearchCopy> indexed,
            WriteCounts writes,
            long clock) {
        this(node, owned, standbys, indexed, writes, Optional.empty(), clock);
    }

    /**
     * One indexer's copy of a partition.
     *
     * @param serving false while it is catching up for the first time, or rebuilding
     * @param position the last command that it has indexed
     * @param flushedPosition the last command that Lucene has made durable
     * @param delay how long ago the changes it is now indexing were accepted; zero when there is no backlog
     * @param fullShards the shards that are too close to Lucene's document limit to accept more
     */
    public record SearchCopy(
            boolean serving, long position, long flushedPosition, Duration delay, Set<FullShard> fullShards) {}

    public record FullShard(UUID index, int number) {}
}
