package tidemark.api.search;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import tidemark.search.shard.ShardSearch;
import tidemark.search.shard.ShardTarget;

/** The shards of a search, each kept as it was until this is closed, so that later phases and pages see the same. */
final class Snapshots implements AutoCloseable {
    private final ShardSearch shards;
    private final List<ShardTarget> targets = new ArrayList<>();

    Snapshots(ShardSearch shards, List<ShardTarget> live) {
        this.shards = shards;
        try {
            live.forEach(target -> targets.add(target.pinnedAt(shards.pin(target.shard()))));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    List<ShardTarget> targets() {
        return targets;
    }

    @Override
    public void close() {
        targets.forEach(target -> shards.release(target.shard(), Objects.requireNonNull(target.snapshot())));
    }
}
