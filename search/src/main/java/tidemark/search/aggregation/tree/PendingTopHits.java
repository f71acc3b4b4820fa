package tidemark.search.aggregation.tree;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializable;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tidemark.core.memory.MemoryBudget;
import tidemark.search.fetch.SearchHit;
import tidemark.search.fetch.SearchHits;
import tidemark.search.fetch.TotalHits;
import tidemark.search.sort.RankedDoc;

/**
 * The {@code top_hits} documents that a response still has to fetch. They are fetched last, so that only the buckets in
 * the response cost a fetch.
 */
public final class PendingTopHits {
    private record Origin(JsonNode options, String level) {}

    /** The hits of one bucket, and the JSON object to add them to. */
    public record Page(ObjectNode body, long total, float maxScore, List<RankedDoc> docs) {}

    private final Map<Origin, List<Page>> pages = new LinkedHashMap<>();

    public void add(JsonNode options, String level, Page page) {
        pages.computeIfAbsent(new Origin(options, level), origin -> new ArrayList<>())
                .add(page);
    }

    /**
     * Fetches the hits into the response, with one call to each shard for each aggregation.
     *
     * @param shards fetches hits, in the order of the request's documents
     */
    void fetch(
            Function<TopHitsFetchRequest, List<SearchHit>> shards, boolean totalAsNumber, MemoryBudget.Account memory) {
        pages.forEach((origin, waiting) -> {
            Map<Integer, List<RankedDoc>> wanted = waiting.stream()
                    .flatMap(page -> page.docs().stream())
                    .distinct()
                    .collect(Collectors.groupingBy(RankedDoc::shard));
            Map<RankedDoc, SearchHit> fetched = new HashMap<>();
            wanted.forEach((shard, docs) -> {
                List<SearchHit> hits =
                        shards.apply(new TopHitsFetchRequest(shard, origin.level(), origin.options(), docs));
                IntStream.range(0, docs.size()).forEach(i -> fetched.put(docs.get(i), hits.get(i)));
            });
            for (Page page : waiting) {
                List<SearchHit> hits = page.docs().stream().map(fetched::get).toList();
                // A document in many buckets is fetched once, but written out for each.
                hits.forEach(hit -> memory.charge(hit.heapBytes()));
                SearchHits shown = new SearchHits(new TotalHits(page.total(), true), page.maxScore(), hits);
                page.body().putPOJO("hits", new Streamed(shown, totalAsNumber));
            }
        });
    }

    /**
     * Writes hits straight to the output, because parsing a source into a JSON tree would change how its numbers are
     * spelled.
     */
    private static final class Streamed extends JsonSerializable.Base {
        private final SearchHits hits;
        private final boolean totalAsNumber;

        Streamed(SearchHits hits, boolean totalAsNumber) {
            this.hits = hits;
            this.totalAsNumber = totalAsNumber;
        }

        @Override
        public void serialize(JsonGenerator json, SerializerProvider provider) throws IOException {
            hits.writeTo(json, totalAsNumber);
        }

        @Override
        public void serializeWithType(JsonGenerator json, SerializerProvider provider, TypeSerializer types)
                throws IOException {
            serialize(json, provider);
        }
    }
}
