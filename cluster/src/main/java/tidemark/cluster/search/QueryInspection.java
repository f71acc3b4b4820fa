package tidemark.cluster.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tidemark.core.access.IndexPrivilege;
import tidemark.core.catalog.DocumentTarget;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.search.aggregation.tree.BucketScope;
import tidemark.search.context.SearchDeadline;
import tidemark.search.request.SearchRequest;
import tidemark.search.shard.GlobalTermStats;
import tidemark.search.shard.ReaderChoice;
import tidemark.search.shard.ShardRequest;
import tidemark.search.shard.ShardSearch;
import tidemark.search.shard.ShardTarget;

/** Explains and validates queries on shards. An instance is valid only inside {@link SearchCoordinator#inspect}. */
public final class QueryInspection {
    private final ShardSearch shards;
    private final ShardPinner pinner;
    private final SearchCoordinator.RequestResolver resolver;
    private final Instant now;
    private final SearchDeadline deadline;

    QueryInspection(
            ShardSearch shards,
            ShardPinner pinner,
            SearchCoordinator.RequestResolver resolver,
            Instant now,
            SearchDeadline deadline) {
        this.deadline = deadline;
        this.shards = shards;
        this.pinner = pinner;
        this.resolver = resolver;
        this.now = now;
    }

    /** The name of the index, and the explanation if the index has a document with that id. */
    public record Explanation(String index, Optional<ShardSearch.Explained> document) {}

    /** One shard's verdict on a query. The text describes the query if it is valid, and otherwise gives the error. */
    public record Validation(String index, int shard, boolean valid, String text) {}

    /** Explains how one document scores for a search. The name is that of an index, or of an alias of one index. */
    public Explanation explain(String name, String id, @Nullable String routing, SearchScope scope, ObjectNode body) {
        ReaderChoice latest = new ReaderChoice.Latest(scope.preference(), ReaderChoice.Latest.DEFAULT_TIMEOUT);
        Optional<JsonNode> roleQuery = resolver.caller().requireOnSome(IndexPrivilege.READ, name);
        DocumentTarget document = resolver.catalog().readTarget(name, routing);
        SearchScope whole = SearchScope.of(List.of(name), scope.principal());
        List<JsonNode> filters = resolver.targets(whole).getFirst().filters();
        ShardTarget live = new ShardTarget(document.index(), document.shardFor(id), 0, filters, roleQuery, 1, latest);
        ShardTarget target = withPositions(List.of(live), scope).getFirst();
        return new Explanation(
                document.index().name(), shards.explain(request(resolver.parse(body, whole), target), id));
    }

    /** Validates a query on one shard of each index, or on all shards. Throws if the body cannot be parsed at all. */
    public List<Validation> validate(SearchScope scope, ObjectNode body, boolean rewritten, boolean allShards) {
        Set<String> asked = new HashSet<>();
        List<ShardTarget> targets = resolver.targets(scope);
        SearchRequest search = resolver.parse(body, scope);
        List<ShardTarget> chosen = targets.stream()
                .filter(target -> asked.add(target.index().name()) || allShards)
                .toList();
        return withPositions(chosen, scope).stream()
                .map(target -> validate(search, target, rewritten))
                .toList();
    }

    /** Returns the indices in which the search matches at least one document. */
    public List<IndexMetadata> indicesWithMatches(SearchScope scope, ObjectNode body) {
        SearchRequest search = resolver.parse(body.put("size", 0).put("terminate_after", 1), scope);
        return withPositions(resolver.targets(scope), scope).stream()
                .filter(target -> shards.query(request(search, target)).total().value() > 0)
                .map(ShardTarget::index)
                .distinct()
                .toList();
    }

    private List<ShardTarget> withPositions(List<ShardTarget> live, SearchScope scope) {
        return pinner.withPositions(live, scope.consistency(), deadline);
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

    /** Returns the reason of a 400 error. Any other error says nothing about the query, and is rethrown. */
    public static String reasonOfBadRequest(TidemarkException refusal) {
        if (refusal.failure().status() != ErrorType.PARSING.status()) {
            throw refusal;
        }
        return refusal.failure().type() + "[" + refusal.failure().reason() + "]";
    }

    private ShardRequest request(SearchRequest search, ShardTarget target) {
        return new ShardRequest(search, target, now, GlobalTermStats.NONE, BucketScope.EXHAUSTIVE, null, deadline);
    }
}
