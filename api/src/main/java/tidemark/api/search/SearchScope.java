package tidemark.api.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import tidemark.core.catalog.Access;
import tidemark.core.catalog.Catalog;
import tidemark.core.catalog.IndexOptions;
import tidemark.core.catalog.ResolvedIndex;
import tidemark.core.shard.ShardId;
import tidemark.search.request.IndexBoost;
import tidemark.search.shard.ShardTarget;

/**
 * Where a request searches.
 *
 * @param indices names, aliases and patterns; none stands for all
 * @param routing limits the search to the shards of these values, if there are any
 * @param preference as the parameter of that name; only {@code _shards:...} makes a difference
 */
public record SearchScope(List<String> indices, IndexOptions options, List<String> routing, String preference) {
    private static final String SHARDS = "_shards:";

    public static SearchScope of(List<String> indices) {
        return new SearchScope(indices, IndexOptions.DEFAULT, List.of(), "");
    }

    /** The shards, in the order of index names and shard numbers. */
    List<ShardTarget> resolve(Catalog catalog, UnaryOperator<JsonNode> withLookups) {
        List<ShardTarget> targets = new ArrayList<>();
        for (ResolvedIndex resolved : catalog.resolve(indices, options)) {
            resolved.index().require(Access.READ);
            List<JsonNode> filters =
                    resolved.filters().stream().map(withLookups).toList();
            for (ShardId shard : resolved.shards(routing)) {
                if (prefers(shard)) {
                    targets.add(new ShardTarget(resolved.index(), shard, targets.size(), filters, 1, null));
                }
            }
        }
        return targets;
    }

    /** Gives each shard the first of the boosts that names its index. */
    List<ShardTarget> boost(List<ShardTarget> targets, List<IndexBoost> boosts, Catalog catalog) {
        Map<String, Float> factors = new HashMap<>();
        for (IndexBoost boost : boosts) {
            catalog.resolve(List.of(boost.expression()), options)
                    .forEach(found -> factors.putIfAbsent(found.index().name(), boost.factor()));
        }
        return targets.stream()
                .map(target ->
                        target.boostedBy(factors.getOrDefault(target.index().name(), 1f)))
                .toList();
    }

    private boolean prefers(ShardId shard) {
        return !preference.startsWith(SHARDS)
                || Splitter.on(CharMatcher.anyOf(",|"))
                        .splitToList(preference.substring(SHARDS.length()))
                        .contains(Integer.toString(shard.number()));
    }
}
