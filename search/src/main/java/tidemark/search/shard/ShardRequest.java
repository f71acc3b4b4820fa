package tidemark.search.shard;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tidemark.search.aggregation.tree.BucketScope;
import tidemark.search.context.SearchDeadline;
import tidemark.search.request.SearchRequest;
import tidemark.search.sort.RankedDoc;

/**
 * The request that one shard receives in a phase of a search.
 *
 * @param now the current time, which is the same for every shard and phase
 * @param after the last of this shard's documents that a scroll has returned
 */
public record ShardRequest(
        SearchRequest search,
        ShardTarget target,
        Instant now,
        GlobalTermStats agreed,
        BucketScope scope,
        @Nullable RankedDoc after,
        SearchDeadline deadline) {

    /** Returns whether this is the search's only shard. */
    public boolean isSole() {
        return scope == BucketScope.SOLE_SHARD;
    }

    public ShardRequest at(ShardTarget other) {
        return new ShardRequest(search, other, now, agreed, scope, after, deadline);
    }

    public ShardRequest within(SearchDeadline other) {
        return new ShardRequest(search, target, now, agreed, scope, after, other);
    }
}
