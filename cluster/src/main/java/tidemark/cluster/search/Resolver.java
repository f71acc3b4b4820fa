package tidemark.cluster.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import tidemark.core.catalog.Catalog;
import tidemark.core.catalog.DocumentTarget;
import tidemark.core.json.Source;
import tidemark.core.memory.MemoryBudget;
import tidemark.core.shard.ShardOwners;
import tidemark.search.context.SearchHeapEstimates;
import tidemark.search.query.TermsLookup;
import tidemark.search.request.SearchRequest;
import tidemark.search.shard.ReaderChoice;
import tidemark.search.shard.ShardTarget;

/** Resolves the index names and terms lookups of one request, all against the same catalog. One thread uses it. */
record Resolver(Catalog catalog, ShardOwners owners, MemoryBudget.Account memory) {

    /** Replaces the terms lookups in the body by their values, and parses it. */
    SearchRequest parse(ObjectNode body) {
        TermsLookup.resolveAll(body, this::lookUp);
        return SearchRequest.parse(body);
    }

    List<ShardTarget> targets(SearchScope scope) {
        return targets(scope, ReaderChoice.Latest.FULL_PATIENCE);
    }

    List<ShardTarget> targets(SearchScope scope, Duration patience) {
        return scope.resolve(catalog, patience, filter -> {
            JsonNode copy = filter.deepCopy();
            TermsLookup.resolveAll(copy, this::lookUp);
            return copy;
        });
    }

    private Optional<Source> lookUp(TermsLookup lookup) {
        DocumentTarget target =
                catalog.readTarget(lookup.index(), lookup.routing().orElse(null));
        Optional<Source> source = owners.get(target.shardFor(lookup.id()), List.of(lookup.id()))
                .getFirst()
                .flatMap(document -> target.index().mapping().source().shown(document.source()));
        source.ifPresent(found -> memory.charge(SearchHeapEstimates.ofParsed(found.size())));
        return source;
    }
}
