package tidemark.search.shard;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.search.shard.ShardedIndex.json;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import org.apache.lucene.index.IndexReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.catalog.IndexSettings;
import tidemark.core.cluster.SearchPreference;
import tidemark.core.json.Source;
import tidemark.core.mapping.Mapping;
import tidemark.search.aggregation.tree.BucketScope;
import tidemark.search.context.SearchDeadline;
import tidemark.search.fetch.TotalHits;
import tidemark.search.query.TermExpansions;
import tidemark.search.request.SearchRequest;
import tidemark.search.sort.RankedDoc;
import tidemark.search.sort.SortValue;
import tidemark.search.suggest.ShardSuggestions;
import tidemark.search.suggest.SuggestionEntry;

class RequestCacheTest {
    private static final String COUNT = "{'size': 0}";
    private static final List<String> SEARCHES = List.of(
            "'size': 0",
            "'size': 3, 'query': {'match': {'title': 'sea town'}}",
            "'size': 0, 'suggest': {'s': {'text': 'towm', 'term': {'field': 'title'}}}",
            """
            'size': 0, 'aggs': {'tags': {'terms': {'field': 'tag', 'size': 2}, 'aggs': {'stats': {'stats': {'field': 'n'}},
              'top': {'top_hits': {'size': 1}}, 'distinct': {'cardinality': {'field': 'n', 'precision_threshold': 2}}}}}""",
            """
            'size': 0, 'aggs': {'bands': {'histogram': {'field': 'n', 'interval': 20, 'format': '0.0'},
              'aggs': {'middle': {'percentiles': {'field': 'n'}}, 'tags': {'cardinality': {'field': 'tag'}}}},
              'low': {'range': {'field': 'n', 'ranges': [{'to': 50}]}, 'aggs': {'n': {'value_count': {'field': 'n'}}}},
              'pages': {'composite': {'size': 2, 'sources': [{'tag': {'terms': {'field': 'tag'}}}]}}}""");

    private final RequestCache cache = new RequestCache(1 << 20);
    private final IndexReader reader = ShardReader.empty().reader();
    private int runs;

    @Test
    void theTextsOfAResultCountTowardsItsWeight() {
        String text = "x".repeat(10_000);
        SortValue keyword = new SortValue.Bytes(new byte[text.length()]);
        ShardResult result = new ShardResult(
                List.of(new RankedDoc(0, 0, 1, List.of(keyword), keyword)),
                List.of(),
                TotalHits.NONE,
                Float.NaN,
                false,
                false,
                new TermExpansions(Map.of(
                        new TermExpansions.Key("homes", "x", 1, false),
                        List.of(new TermExpansions.Candidate(text, 1)))),
                null,
                new ShardSuggestions(Map.of(
                        "s", List.of(new SuggestionEntry(new SuggestionEntry.TextSpan(text, 0, 1), false, List.of())))),
                null,
                0);

        assertThat(result.heapBytes()).isGreaterThan(6L * text.length());
    }

    @Test
    void aCachedAnswerIsAlwaysTheOneThatANewSearchGives() throws IOException {
        Random random = new Random(1);
        ShardedIndex index =
                ShardedIndex.of(2, "{'title': {'type': 'text'}, 'tag': {'type': 'keyword'}, 'n': {'type': 'integer'}}");
        ShardedIndex.Searcher searcher = index.query();
        for (int step = 0; step < 600; step++) {
            String id = "" + random.nextInt(30);
            switch (step < 20 ? 0 : random.nextInt(30)) {
                case 0, 1 ->
                    index.put(
                            id,
                            "{'title': '%s', 'tag': 't%d', 'n': %d}"
                                    .formatted(
                                            random.nextBoolean() ? "sea view" : "town",
                                            random.nextInt(4),
                                            random.nextInt(100)));
                case 2 -> index.delete(id);
                case 3 -> searcher.aliasFilter("{'range': {'n': {'gte': %d}}}".formatted(random.nextInt(3) * 20));
                case 4 -> searcher.globalScores(random.nextBoolean());
                default -> {
                    // Opening a reader may start a merge, which would reorder tied hits between the two searches.
                    searcher.search("{}");
                    String search = SEARCHES.get(random.nextInt(SEARCHES.size()));
                    assertThat(searcher.text("{'request_cache': true, " + search + "}"))
                            .as("step %d", step)
                            .isEqualTo(searcher.text("{'request_cache': false, " + search + "}"));
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            true  | {'size': 0}                                                       | 1
            true  | {'size': 0, 'query': {'term': {'tag': 'unknown'}}}                | 1
            true  | {'size': 1}                                                       | 2
            true  | {'size': 1, 'request_cache': true}                                | 1
            true  | {'size': 0, 'request_cache': false}                               | 2
            false | {'size': 0}                                                       | 2
            false | {'size': 0, 'request_cache': true}                                | 1
            true  | {'size': 0, 'query': {'range': {'at': {'gte': 'now-1d'}}}}        | 2
            true  | {'size': 0, 'query': {'query_string': {'query': 'at:>n\\\\\\\\ow'}}}  | 2
            true  | {'size': 0, 'query': {'function_score': {'random_score': {}}}}    | 2
            true  | {'size': 0, 'query': {'function_score': {'exp': {'at': {'scale': '1d'}}}}} | 2
            true  | {'size': 0, 'query': {'percolate': {'field': 'q', 'document': {}}}} | 2
            """)
    void theRequestAndTheIndexDecideWhatIsCached(boolean enabled, String body, int expectedRuns) {
        ShardRequest request = request(index(enabled), body);

        search(request, reader, false);
        search(request, reader, false);

        assertThat(runs).isEqualTo(expectedRuns);
    }

    @Test
    void aResultIsNotReusedAfterATimeoutAClearingOrAChangeOfMappingOrReader() {
        IndexMetadata index = index(true);
        search(request(index, COUNT), reader, true);
        search(request(index, COUNT), reader, false);
        cache.clear(index.shards().getFirst());
        search(request(index, COUNT), reader, false);
        search(request(index.withFieldsOf(Source.of("{\"added\": 1}")), COUNT), reader, false);
        search(request(index, COUNT), ShardReader.empty().reader(), false);

        assertThat(runs).isEqualTo(5);
    }

    private void search(ShardRequest request, IndexReader view, boolean timesOut) {
        ShardResult result = cache.get(request, view, () -> {
            runs++;
            return new ShardResult(
                    List.of(),
                    List.of(),
                    TotalHits.NONE,
                    Float.NaN,
                    timesOut,
                    false,
                    TermExpansions.NONE,
                    null,
                    new ShardSuggestions(Map.of()),
                    null,
                    0);
        });
        assertThat(result.timedOut()).isEqualTo(timesOut);
    }

    private static IndexMetadata index(boolean enabled) {
        IndexSettings settings = IndexSettings.parse(json("{'requests.cache.enable': %s}".formatted(enabled)));
        return IndexMetadata.create("homes", UUID.randomUUID(), settings, Mapping.parse(json("{}")), List.of(0));
    }

    private static ShardRequest request(IndexMetadata index, String body) {
        ReaderChoice latest = new ReaderChoice.Latest(SearchPreference.DEFAULT, Duration.ZERO);
        return new ShardRequest(
                SearchRequest.parse((ObjectNode) json(body)),
                new ShardTarget(index, index.shards().getFirst(), 0, List.of(), Optional.empty(), 1, latest),
                Instant.EPOCH,
                GlobalTermStats.NONE,
                BucketScope.SOLE_SHARD,
                null,
                new SearchDeadline(Duration.ofMinutes(1), () -> false));
    }
}
