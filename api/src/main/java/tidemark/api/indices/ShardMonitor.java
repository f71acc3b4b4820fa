package tidemark.api.indices;

import com.google.common.collect.ImmutableMultiset;
import java.util.Collection;
import java.util.Optional;
import java.util.stream.IntStream;
import tidemark.core.catalog.Catalog;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.shard.ShardId;
import tidemark.core.shard.ShardIndexers;
import tidemark.core.shard.ShardOwners;
import tidemark.core.shard.ShardStatistics;

/** Reports on shards as they are now. Any thread may call. */
public final class ShardMonitor {
    private final ShardOwners owners;
    private final ShardIndexers indexers;

    public ShardMonitor(ShardOwners owners, ShardIndexers indexers) {
        this.owners = owners;
        this.indexers = indexers;
    }

    /** The owners and indexers are those of this process. */
    public int nodeCount() {
        return 1;
    }

    public ShardState state(ShardId shard) {
        return state(shard.partition());
    }

    public Health health(Collection<ShardId> shards) {
        ImmutableMultiset<ShardState> states =
                shards.stream().map(this::state).collect(ImmutableMultiset.toImmutableMultiset());
        boolean serving = states.count(ShardState.STARTED) == states.size();
        return new Health(serving ? Health.Status.GREEN : Health.Status.RED, states);
    }

    /** A partition without shards counts too, since the next index may be placed on it. */
    public Health clusterHealth(Catalog catalog) {
        Health health = health(IndexMetadata.shardsOf(catalog.indices()));
        boolean serving =
                IntStream.range(0, owners.partitionCount()).allMatch(number -> state(number) == ShardState.STARTED);
        return serving ? health : new Health(Health.Status.RED, health.shards());
    }

    /** Empty while the shard is not being searched: figures from half-way through a rebuild would mislead. */
    public Optional<ShardStatistics> statistics(ShardId shard) {
        return indexers.isServing(shard.partition()) ? Optional.of(indexers.statistics(shard)) : Optional.empty();
    }

    private ShardState state(int partition) {
        if (!owners.isServing(partition)) {
            return ShardState.UNASSIGNED;
        }
        return indexers.isServing(partition) ? ShardState.STARTED : ShardState.INITIALIZING;
    }
}
