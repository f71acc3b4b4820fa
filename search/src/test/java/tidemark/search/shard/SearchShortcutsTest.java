package tidemark.search.shard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tidemark.search.shard.ShardedIndex.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.LongField;
import org.apache.lucene.document.LongPoint;
import org.apache.lucene.document.SortedNumericDocValuesField;
import org.apache.lucene.document.StringField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.ExitableDirectoryReader.ExitingReaderException;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.MultiReader;
import org.apache.lucene.index.NoMergePolicy;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.IndexOrDocValuesQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.LRUQueryCache;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.SortField;
import org.apache.lucene.search.SortedNumericSelector;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.FixedBitSet;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tidemark.core.json.Json;
import tidemark.search.context.SearchDeadline;

/**
 * Compares searches on indexed fields, which take the shortcuts, with the same searches on twin fields that have only
 * doc values, which cannot.
 */
class SearchShortcutsTest {
    private static final int DOCUMENTS = 12_000;
    private static final List<String> NUMBERS = List.of("time", "price", "rooms", "ratio", "sizes");
    private static final String[] LETTERS = {"a", "b", "c", "d", "e", "f", "g", "h", "é", "南", "😀", "*"};

    private static ShardedIndex.Searcher searcher;

    @BeforeAll
    static void indexLargeAndTinySegmentsWithDeletions() throws IOException {
        String twins = """
                {'properties': {'time': {'type': 'long', 'index': %1$s}, 'price': {'type': 'float', 'index': %1$s},
                 'rooms': {'type': 'integer', 'index': %1$s}, 'ratio': {'type': 'double', 'index': %1$s},
                 'sizes': {'type': 'integer', 'index': %1$s}, 'code': {'type': 'keyword', 'index': %1$s},
                 'place': {'type': 'geo_point', 'index': %1$s}}}""";
        ShardedIndex index = ShardedIndex.of(
                1,
                "{'id': {'type': 'keyword'}, 'text': {'type': 'text'}, 'fast': %s, 'plain': %s}"
                        .formatted(twins.formatted(true), twins.formatted(false)));
        Random random = new Random(1);
        for (int i = 0; i < DOCUMENTS + 60; i++) {
            int id = i < DOCUMENTS ? i : random.nextInt(6000);
            ObjectNode values = Json.object().put("time", i / 3).put("code", i == 7 ? "" : word(random, 6));
            values.put("rooms", random.nextInt(50) == 0 ? Integer.MIN_VALUE : random.nextInt(4));
            values.put("ratio", random.nextGaussian() * 1000);
            values.putArray("sizes").add(random.nextInt(4000)).add(random.nextInt(4000));
            if (random.nextInt(10) > 0) {
                values.put("price", random.nextInt(-2000, 8000) / 4f);
            }
            for (int places = random.nextInt(12) / 5; places > 0; places--) {
                values.withArray("place").add(place(random));
            }
            String text = "w%d w%d".formatted(random.nextInt(3), random.nextInt(40));
            index.put("" + id, "{'id': '%d', 'text': '%s', 'fast': %s, 'plain': %3$s}".formatted(id, text, values));
            if (i == 6000 || i == 11_500 || (i >= DOCUMENTS && i % 20 == 0)) {
                index.flush();
            }
        }
        searcher = index.query();
    }

    @Test
    void aSortedQueryMayHaveAsManyClausesAsAnyOther() {
        String terms = IntStream.range(0, IndexSearcher.getMaxClauseCount())
                .mapToObj("{'term': {'text': 'w%d'}}"::formatted)
                .collect(Collectors.joining(","));

        JsonNode reply = compare("{'query': {'bool': {'should': [%s]}}, 'sort': {'@.time': 'desc'}}".formatted(terms));

        assertThat(reply.at("/hits/hits")).hasSize(10);
    }

    @Test
    void rangesMatchAndScoreAsTheirDocValuesSay() {
        Random random = new Random(2);
        for (int i = 0; i < 300; i++) {
            String aggs = i % 3 == 0 ? ", 'aggs': {'sum': {'sum': {'field': '@.time'}}}" : "";
            compare("{'track_total_hits': %s, 'size': %d, 'query': %s%s}"
                    .formatted(countUpTo(random), i % 2 * 10, query(random, number(random)), aggs));
        }
    }

    @Test
    void pagesSortedByANumberAreThoseOfAFullSort() {
        Random random = new Random(3);
        for (int i = 0; i < 200; i++) {
            String field = number(random);
            String body = "{'track_total_hits': %s, 'size': %d, 'query': %s, 'sort': [{'@.%s': %s}%s]"
                    .formatted(
                            countUpTo(random),
                            1 + random.nextInt(i % 4 == 0 ? 150 : 10),
                            query(random, field),
                            field,
                            "{'order': '%s', 'missing': '%s'}"
                                    .formatted(
                                            random.nextBoolean() ? "asc" : "desc",
                                            random.nextInt(5) == 0 ? "_first" : "_last"),
                            random.nextBoolean() ? ", 'id'" : "");
            JsonNode hits = compare(body + "}").at("/hits/hits");
            if (!hits.isEmpty()) {
                compare(body + ", 'search_after': " + hits.get(hits.size() - 1).get("sort") + "}");
            }
        }
    }

    @Test
    void skippingFromTheStartAndCountingApartChangesNoAnswer() {
        Random random = new Random(9);
        for (int i = 0; i < 300; i++) {
            String inner = switch (random.nextInt(5)) {
                case 0 -> "{'term': {'text': 'w%d'}}".formatted(random.nextInt(6));
                case 1 ->
                    "{'prefix': {'fast.code': {'value': '%s', 'rewrite': '%s'}}}"
                            .formatted(word(random, 1 + i % 3), i % 2 == 0 ? "constant_score_blended" : "top_terms_5");
                case 2 -> "{'exists': {'field': 'fast.price', 'boost': 0.3}}";
                default -> query(random, number(random)).replace("@", "fast");
            };
            String query = List.of("%s", "%s", "{'bool': {'must': %s, 'boost': 1.7}}", "{'bool': {'filter': %s}}")
                    .get(random.nextInt(4))
                    .formatted(inner);
            String body = "{'track_total_hits': %s, 'from': %d, 'size': %d, '_source': false, 'query': %s%s"
                    .formatted(
                            countUpTo(random),
                            i % 25 == 0 ? 7000 : random.nextInt(3),
                            1 + random.nextInt(i % 7 == 0 ? 400 : 10),
                            query,
                            i % 4 == 0 ? ", 'sort': {'_geo_distance': {'fast.place': '10,20'}}" : "");
            // A search with a lowest score collects every match one by one.
            assertThat(searcher.search(body + "}").get("hits"))
                    .as(body)
                    .isEqualTo(searcher.search(body + ", 'min_score': 0}").get("hits"));
        }
    }

    @Test
    void theNearestAreThoseOfAFullSort() {
        Random random = new Random(7);
        for (int i = 0; i < 100; i++) {
            String body = "{'track_total_hits': %s, 'size': %d, 'query': %s, 'sort': [{'_geo_distance': %s}, 'id']"
                    .formatted(
                            countUpTo(random),
                            1 + random.nextInt(30),
                            i % 2 == 0 ? "{'match_all': {}}" : query(random, "time"),
                            "{'@.place': '%s', 'unit': 'km', 'mode': '%s'}"
                                    .formatted(
                                            place(random),
                                            List.of("min", "max", "avg").get(i % 3)));
            JsonNode last = compare(body + "}").at("/hits/hits/0/sort");
            if (last.path(0).isNumber()) {
                compare(body + ", 'search_after': " + last + "}");
            }
        }
    }

    /** Half of the places share a few points at a pole and on the date line. */
    private static String place(Random random) {
        return random.nextBoolean()
                ? random.nextDouble(-90, 90) + "," + random.nextDouble(-180, 180)
                : (90 - random.nextInt(40)) + "," + (random.nextBoolean() ? 180 : -180 + random.nextInt(3));
    }

    @Test
    void aPatternIncludesTheTermsThatAQueryWithItFinds() {
        Random random = new Random(8);
        for (int i = 0; i < 60; i++) {
            String pattern = List.of("%s.*", "%s.*a", "%s(a|南).?", ".%s.*", "%s", "#")
                    .get(i % 6)
                    .formatted(word(random, i % 3).replace("*", "a"));
            String terms = "'aggs': {'codes': {'terms': {'field': '@.code', 'size': 20000%s}}}";

            assertThat(compare("{%s}".formatted(terms.formatted(", 'include': '" + pattern + "'")))
                            .get("aggregations"))
                    .as(pattern)
                    .isEqualTo(compare("{'query': {'regexp': {'@.code': '%s'}}, %s}"
                                    .formatted(pattern, terms.formatted("")))
                            .get("aggregations"));
        }
    }

    @Test
    void leadingWildcardsAndPrefixesMatchWhatAScanOfTheValuesDoes() {
        Random random = new Random(4);
        for (int i = 0; i < 100; i++) {
            String literal = word(random, 1 + random.nextInt(4)).replace("*", "\\\\*");
            String pattern = List.of("*%s", "*%s*", "?%s*", "*%s?a*", "*b*%s")
                    .get(random.nextInt(5))
                    .formatted(literal);
            compare("{'query': {'wildcard': {'@.code': '%s'}}}".formatted(pattern));
            compare("{'query': {'wildcard': {'@.code': {'value': '%s', 'case_insensitive': true}}}}"
                    .formatted(pattern.toUpperCase(Locale.ROOT)));
            compare("{'query': {'regexp': {'@.code': '.*%s(a|b)?'}}}".formatted(literal));
            compare("{'query': {'prefix': {'@.code': '%s'}}}".formatted(word(random, i % 5)));
        }
    }

    @Test
    void cachedTermsAndSkippedSegmentsChangeNoHit() throws IOException {
        Random random = new Random(6);
        List<BooleanClause.Occur> occurs = List.of(BooleanClause.Occur.values());
        try (IndexWriter writer = new IndexWriter(
                new ByteBuffersDirectory(), new IndexWriterConfig().setMergePolicy(NoMergePolicy.INSTANCE))) {
            for (int i = 0; i < DOCUMENTS + 30; i++) {
                writer.addDocument(random.ints(3, 0, 8)
                        .mapToObj(tag -> new StringField("tag", "t" + tag, Field.Store.NO))
                        .toList());
                if (i >= DOCUMENTS && i % 2 == 0) {
                    writer.flush();
                }
            }
            writer.deleteDocuments(new Term("tag", "t7"));
            try (DirectoryReader reader = DirectoryReader.open(writer)) {
                ShardTimer timer =
                        new ShardTimer(new SearchDeadline(Duration.ofMinutes(1), () -> false), Optional.empty());
                IndexSearcher fast = new TimedSearcher(reader, timer, new FilterIndexes(0));
                LRUQueryCache cache = new LRUQueryCache(100, 1 << 20);
                fast.setQueryCache(cache);
                fast.setQueryCachingPolicy(new FilterCachingPolicy());
                IndexSearcher plain = new IndexSearcher(reader);
                plain.setQueryCache(null);
                for (int i = 0; i < 200; i++) {
                    BooleanQuery.Builder clauses = new BooleanQuery.Builder();
                    random.ints(3, 0, 8)
                            .forEach(tag -> clauses.add(
                                    new TermQuery(new Term("tag", "t" + tag)),
                                    occurs.get(random.nextInt(occurs.size()))));
                    Query query = clauses.build();

                    assertThat(fast.count(query)).as("%s", query).isEqualTo(plain.count(query));
                    assertThat(fast.search(query, 20).scoreDocs)
                            .usingRecursiveComparison()
                            .isEqualTo(plain.search(query, 20).scoreDocs);
                }
                assertThat(cache.getHitCount()).isPositive();
            }
        }
    }

    @Test
    void aCutoffLeavesFewOfALogsMatchesToSort() throws IOException {
        try (DirectoryReader reader = numbers(LongStream.range(0, 40_000).toArray())) {
            IndexSearcher plain = new IndexSearcher(reader);
            SortField newest = LongField.newSortField("n", true, SortedNumericSelector.Type.MAX, Long.MIN_VALUE);
            Query range = new IndexOrDocValuesQuery(
                    LongPoint.newRangeQuery("n", 100, 30_000),
                    SortedNumericDocValuesField.newSlowRangeQuery("n", 100, 30_000));

            SortCutoff cutoff = Objects.requireNonNull(SortCutoff.of(plain, range, newest, null, 100, false));

            assertThat(plain.count(cutoff.next())).isBetween(100, 1500);
        }
    }

    @Test
    void slicesAreExactAcrossChunksAndAtTheExtremes() throws IOException {
        Random random = new Random(5);
        long[] extremes = {Long.MIN_VALUE, Long.MAX_VALUE, 0};
        long[] values = LongStream.generate(
                        () -> random.nextInt(4) == 0 ? extremes[random.nextInt(3)] : random.nextLong())
                .limit(34_000)
                .toArray();
        try (DirectoryReader reader = numbers(values)) {
            LeafReader segment = reader.leaves().getFirst().reader();
            BitSlicedIndex slices = new BitSlicedIndex(segment.getPointValues("n"), values.length);
            for (int i = 0; i < 200; i++) {
                long lowest = values[random.nextInt(values.length)] + random.nextInt(2);
                long highest = values[random.nextInt(values.length)] - random.nextInt(2);
                FixedBitSet expected = new FixedBitSet(values.length);
                IntStream.range(0, values.length)
                        .filter(doc -> values[doc] >= lowest && values[doc] <= highest)
                        .forEach(expected::set);

                assertThat(slices.between(lowest, highest, segment.getSortedNumericDocValues("n")))
                        .isEqualTo(expected);
                assertThat(slices.estimate(lowest, highest)).isGreaterThanOrEqualTo(expected.cardinality());
            }
        }
    }

    @Test
    void timeRunsOutOnAReaderThatIsNoDirectoryReader() throws IOException {
        try (MultiReader reader = new MultiReader(numbers(new long[] {1, 2}))) {
            TimedReader timed = new TimedReader(reader, () -> true, new FilterIndexes(0), TermsView.STORED);

            assertThatThrownBy(() -> timed.leaves()
                            .getFirst()
                            .reader()
                            .getPointValues("n")
                            .getPointTree())
                    .isInstanceOf(ExitingReaderException.class);
        }
    }

    private static DirectoryReader numbers(long[] values) throws IOException {
        try (IndexWriter writer = new IndexWriter(new ByteBuffersDirectory(), new IndexWriterConfig())) {
            for (long value : values) {
                writer.addDocument(List.of(new LongField("n", value, Field.Store.NO)));
            }
            return DirectoryReader.open(writer);
        }
    }

    /** Runs a search on both twins, for which {@code @} stands, and returns the reply that they agree on. */
    @CanIgnoreReturnValue
    private static JsonNode compare(String body) {
        JsonNode reply = searcher.search(body.replace("@", "fast"));
        assertThat(reply).as(body).isEqualTo(searcher.search(body.replace("@", "plain")));
        reply.at("/hits/hits").forEach(hit -> assertThat(hit.at("/_source/id")).isEqualTo(hit.get("_id")));
        if (reply.has("aggregations")) {
            ObjectNode alone = ((ObjectNode) json(body.replace("@", "plain"))).without("aggs");
            assertThat(reply.get("hits"))
                    .as(body)
                    .isEqualTo(searcher.search(alone.toString()).get("hits"));
        }
        return reply;
    }

    private static String query(Random random, String field) {
        String range = range(random, field);
        return switch (random.nextInt(7)) {
            case 0 -> "{'match_all': {}}";
            case 1 ->
                "{'bool': {'must': {'match': {'text': 'w%d'}}, 'filter': %s}}".formatted(random.nextInt(5), range);
            case 2 -> "{'bool': {'filter': [%s, %s]}}".formatted(range, range(random, number(random)));
            case 3 -> "{'bool': {'should': [%s, {'term': {'text': 'w1'}}]}}".formatted(range);
            case 4 -> "{'bool': {'must_not': %s}}".formatted(range);
            default -> range;
        };
    }

    private static String range(Random random, String field) {
        int scale = field.equals("rooms") ? 4 : 3000;
        int from = random.nextInt(-scale / 3, scale);
        return "{'range': {'@.%s': {'gte': %d, 'lte': %d}}}".formatted(field, from, from + random.nextInt(scale));
    }

    private static String countUpTo(Random random) {
        return List.of("true", "false", "100", "10000").get(random.nextInt(4));
    }

    private static String number(Random random) {
        return NUMBERS.get(random.nextInt(NUMBERS.size()));
    }

    private static String word(Random random, int length) {
        return random.ints(length, 0, LETTERS.length).mapToObj(i -> LETTERS[i]).collect(Collectors.joining());
    }
}
