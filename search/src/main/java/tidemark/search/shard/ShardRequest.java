package tidemark.search.shard;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tidemark.search.context.SearchDeadline;
import tidemark.search.request.SearchRequest;
import tidemark.search.sort.RankedDoc;

/**
 * The request that one shard receives in a phase of a search.
 *
 * @param now the current time, which is the same for every shard and phase
 * @param isSole whether this is the search's only shard
 * @param after the last of this shard's documents that a scroll has returned
 */
public record ShardRequest(
        SearchRequest search,
        ShardTarget target,
        Instant now,
        GlobalTermStats agreed,
        boolean isSole,
        @Nullable RankedDoc after,
        SearchDeadline deadline) {

    public ShardRequest at(ShardTarget other) {
        return new ShardRequest(search, other, now, agreed, isSole, after, deadline);
    }

    public ShardRequest within(SearchDeadline other) {
        return new ShardRequest(search, target, now, agreed, isSole, after, other);
    }
}
