package tidemark.core.cluster;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import tidemark.core.log.PartitionProgress;

/**
 * What a node says it is doing, by partition.
 *
 * @param owned the partitions that it has taken over
 * @param standbys the partitions whose stores it keeps warm for their owner
 * @param clock its reading of the {@link ClusterClock}
 */
public record NodeStatus(
        NodeInfo node,
        Map<Integer, PartitionProgress> owned,
        Set<Integer> standbys,
        Map<Integer, SearchCopy> indexed,
        WriteCounts writes,
        Optional<DiskShortage> diskShortage,
        long clock) {

    /** Of a node with room on its disk. */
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
     * @param fullShards those that are so near to Lucene's limit on documents that they must take no more
     */
    public record SearchCopy(
            boolean serving, long position, long flushedPosition, Duration delay, Set<FullShard> fullShards) {}

    public record FullShard(UUID index, int number) {}
}
