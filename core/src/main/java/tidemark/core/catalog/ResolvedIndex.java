package tidemark.core.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import tidemark.core.shard.ShardId;

/**
 * An index that a search reads, and the part of it that the names in the request let it see.
 *
 * @param aliases the aliases through which the request reached the index; none if it also named the index itself
 */
public record ResolvedIndex(IndexMetadata index, List<Alias> aliases) {

    /** Queries of which a document must match at least one; none if every document is visible. */
    public List<JsonNode> filters() {
        return aliases.stream().anyMatch(alias -> alias.filter() == null)
                ? List.of()
                : aliases.stream()
                        .map(alias -> Objects.requireNonNull(alias.filter()))
                        .toList();
    }

    /** The shards that both the aliases' search routing and the request's, if it has any, leave to search. */
    public List<ShardId> shards(Collection<String> requestRouting) {
        boolean unrestricted = aliases.isEmpty() || aliases.stream().anyMatch(alias -> alias.searchRouting() == null);
        if (unrestricted && requestRouting.isEmpty()) {
            return index.shards();
        }
        Stream<String> routing = unrestricted
                ? requestRouting.stream()
                : aliases.stream()
                        .flatMap(alias -> alias.searchRoutingValues().stream())
                        .filter(value -> requestRouting.isEmpty() || requestRouting.contains(value));
        return routing.map(index::shardFor)
                .distinct()
                .sorted(Comparator.comparingInt(ShardId::number))
                .toList();
    }
}
