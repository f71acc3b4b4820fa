package tidemark.api.write;

import static java.util.Objects.requireNonNull;
import static tidemark.core.shard.Pending.await;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.ObjLongConsumer;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.shard.ShardId;
import tidemark.core.shard.ShardIndexers;
import tidemark.core.shard.ShardOwners;

/** Brings the search side of shards up to every write acknowledged so far. Any thread may call; calls block. */
public final class IndexMaintenance {
    private final ShardOwners owners;
    private final ShardIndexers indexers;

    public IndexMaintenance(ShardOwners owners, ShardIndexers indexers) {
        this.owners = owners;
        this.indexers = indexers;
    }

    public void refresh(List<IndexMetadata> indices) {
        refreshShards(IndexMetadata.shardsOf(indices));
    }

    public void flush(List<IndexMetadata> indices) {
        catchUp(IndexMetadata.shardsOf(indices), indexers::flush);
    }

    void refreshShards(Collection<ShardId> shards) {
        catchUp(shards, indexers::refresh);
    }

    private void catchUp(Collection<ShardId> shards, ObjLongConsumer<ShardId> step) {
        // All partitions are asked before any is awaited, so that one commit can serve them all.
        Map<Integer, CompletableFuture<Long>> positions = new HashMap<>();
        shards.forEach(shard -> positions.computeIfAbsent(shard.partition(), owners::publish));
        shards.forEach(shard -> step.accept(shard, await(requireNonNull(positions.get(shard.partition())))));
    }
}
