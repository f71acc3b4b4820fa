package tidemark.search.shard;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tidemark.search.context.SearchDeadline;
import tidemark.search.request.SearchRequest;
import tidemark.search.sort.RankedDoc;

/**
 * What one shard is asked.
 *
 * @param now the same for every shard and phase
 * @param isSole whether this shard's answer is the whole answer
 * @param after the last of this shard's documents that a scroll has handed out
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
