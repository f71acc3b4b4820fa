package tidemark.api.search;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tidemark.search.context.SearchDeadline;
import tidemark.search.request.SearchRequest;
import tidemark.search.shard.Agreement;
import tidemark.search.shard.Reading;
import tidemark.search.shard.ShardRequest;
import tidemark.search.shard.ShardTarget;
import tidemark.search.sort.RankedDoc;

/**
 * A search that is ready to run: what, where, and how far it has got.
 *
 * @param after by the shard's position, the last of its documents that earlier pages held
 */
record Plan(
        SearchRequest search,
        List<ShardTarget> targets,
        Instant now,
        SearchCommand.Tolerance tolerance,
        Agreement agreed,
        Map<Integer, RankedDoc> after) {

    Plan(SearchRequest search, List<ShardTarget> targets, Instant now, SearchCommand.Tolerance tolerance) {
        this(search, targets, now, tolerance, Agreement.ofMappings(targets), Map.of());
    }

    ShardRequest requestFor(ShardTarget target, boolean isSole, SearchDeadline deadline) {
        return new ShardRequest(search, target, now, agreed, isSole, after.get(target.position()), deadline);
    }

    /** Whether other nodes do some of the work. */
    boolean isSpread() {
        return targets.stream()
                .anyMatch(target -> target.reading() instanceof Reading.Pinned pinned && pinned.elsewhere());
    }

    Plan agreeing(Agreement agreement) {
        return new Plan(search, targets, now, tolerance, agreement, after);
    }

    Plan searching(SearchRequest other) {
        return new Plan(other, targets, now, tolerance, agreed, after);
    }

    /** The plan for what follows a page. */
    Plan past(List<RankedDoc> page) {
        Map<Integer, RankedDoc> last = new HashMap<>(after);
        page.forEach(doc -> last.put(doc.shard(), doc));
        SearchRequest later = search.countUpTo() == SearchRequest.NO_COUNT ? search : search.forLaterPages();
        return new Plan(later, targets, now, tolerance, agreed, last);
    }
}
