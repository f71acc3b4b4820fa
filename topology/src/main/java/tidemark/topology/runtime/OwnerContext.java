package tidemark.topology.runtime;

import java.util.function.BooleanSupplier;
import tidemark.core.catalog.DocumentCheck;
import tidemark.core.cluster.ClusterClock;
import tidemark.core.cluster.NodeInfo;
import tidemark.core.concurrent.Environment;
import tidemark.core.log.LogLimits;
import tidemark.core.shard.OwnerPeers;

/**
 * What all the partitions of one node share.
 *
 * @param filteredIds the capacity of each partition's Bloom filter for new indices
 */
public record OwnerContext(
        NodeInfo self,
        Environment environment,
        ClusterClock clock,
        CommandLog log,
        LogLimits limits,
        OwnerPeers peers,
        DocumentCheck documentCheck,
        long filteredIds,
        BooleanSupplier isDiskLow) {}
