package tidemark.cluster.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tidemark.core.catalog.DocumentTarget;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.cluster.SearchPreference;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.search.context.SearchDeadline;
import tidemark.search.request.SearchRequest;
import tidemark.search.shard.GlobalTermStats;
import tidemark.search.shard.ReaderChoice;
import tidemark.search.shard.ShardRequest;
import tidemark.search.shard.ShardSearch;
import tidemark.search.shard.ShardTarget;

/** Asks shards what they make of a query. Valid only inside {@link SearchCoordinator#inspect}. */
public final class QueryInspection {
    private final ShardSearch shards;
    private final Resolver resolver;
    private final Instant now;
    private final SearchDeadline deadline;

    QueryInspection(ShardSearch shards, Resolver resolver, Instant now, SearchDeadline deadline) {
        this.deadline = deadline;
        this.shards = shards;
        this.resolver = resolver;
        this.now = now;
    }

    /** The index that was asked, and its account of the document if it has one of that id. */
    public record Explanation(String index, Optional<ShardSearch.Explained> document) {}

    /** What one shard makes of a query: its description, or else why it is refused. */
    public record Validation(String index, int shard, boolean valid, String text) {}

    /** Explains the query of a search for one document of an index or of an alias of one. */
    public Explanation explain(
            String name, String id, @Nullable String routing, SearchPreference preference, ObjectNode body) {
        ReaderChoice latest = new ReaderChoice.Latest(preference, ReaderChoice.Latest.FULL_PATIENCE);
        DocumentTarget document = resolver.catalog().readTarget(name, routing);
        List<JsonNode> filters =
                resolver.targets(SearchScope.of(List.of(name))).getFirst().filters();
        ShardTarget target = new ShardTarget(document.index(), document.shardFor(id), 0, filters, 1, latest);
        return new Explanation(document.index().name(), shards.explain(request(resolver.parse(body), target), id));
    }

    /** Refuses a body that no index could accept. Asks one shard of each index, or all. */
    public List<Validation> validate(SearchScope scope, ObjectNode body, boolean rewritten, boolean allShards) {
        Set<String> asked = new HashSet<>();
        List<ShardTarget> targets = resolver.targets(scope);
        SearchRequest search = resolver.parse(body);
        return targets.stream()
                .filter(target -> asked.add(target.index().name()) || allShards)
                .map(target -> validate(search, target, rewritten))
                .toList();
    }

    /** The indices in which the search matches some document. */
    public List<IndexMetadata> indicesWithMatches(SearchScope scope, ObjectNode body) {
        SearchRequest search = resolver.parse(body.put("size", 0).put("terminate_after", 1));
        return resolver.targets(scope).stream()
                .filter(target -> shards.query(request(search, target)).total().value() > 0)
                .map(ShardTarget::index)
                .distinct()
                .toList();
    }

    private Validation validate(SearchRequest search, ShardTarget target, boolean rewritten) {
        String index = target.index().name();
        int shard = target.shard().number();
        try {
            return new Validation(index, shard, true, shards.describe(request(search, target), rewritten));
        } catch (TidemarkException refusal) {
            return new Validation(index, shard, false, reasonOfBadRequest(refusal));
        }
    }

    /** Any other refusal says nothing about the query, and goes on to the client. */
    public static String reasonOfBadRequest(TidemarkException refusal) {
        if (refusal.failure().status() != ErrorType.PARSING.status()) {
            throw refusal;
        }
        return refusal.failure().type() + "[" + refusal.failure().reason() + "]";
    }

    private ShardRequest request(SearchRequest search, ShardTarget target) {
        return new ShardRequest(search, target, now, GlobalTermStats.NONE, false, null, deadline);
    }
}
