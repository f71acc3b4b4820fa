package tidemark.bench.data;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Predicate;
import tidemark.bench.client.BenchJson;
import tidemark.bench.client.WrongAnswer;

/** Generates searches of a corpus, each with a check of its answer against a plain scan. Any thread may call. */
public final class SearchGenerator {
    private static final int PAGE = 10;
    private static final Splitter WORDS =
            Splitter.on(CharMatcher.forPredicate(Character::isWhitespace)).omitEmptyStrings();
    /** The analyzer cuts longer words into pieces. */
    private static final Splitter PIECES = Splitter.fixedLength(255);

    public record Search(String body, Consumer<JsonNode> check) {}

    private record Row(List<String> words, Optional<String> category, Optional<Double> number) {}

    private final Corpus corpus;
    private final SearchFields fields;
    private final List<Row> rows;

    public SearchGenerator(Corpus corpus) {
        this.corpus = corpus;
        this.fields = corpus.fields();
        Interner<String> words = Interners.newStrongInterner();
        this.rows = corpus.sources().stream()
                .map(source -> rowOf(BenchJson.parse(source), words))
                .toList();
    }

    /** Returns the search for a seed. Two of three searches ask for a page of hits, and the third for facet counts. */
    public Search of(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Row like = rows.get(random.nextInt(rows.size()));
        Query query = new Query();
        like.number()
                .ifPresent(
                        near -> query.between(near - Math.abs(near) / 2, near + Math.abs(near) * random.nextDouble()));
        if (seed % 3 == 0 && fields.category().isPresent()) {
            query.body
                    .put("size", 0)
                    .withObject("/aggs/categories/terms")
                    .put("field", fields.category().get());
            return query.checkedBy(SearchGenerator::checkCounts);
        }
        if (!like.words().isEmpty()) {
            query.withWord(like.words().get(random.nextInt(like.words().size())));
        }
        like.category().ifPresent(query::inCategory);
        if (like.number().isPresent()) {
            query.body.putArray("sort").addObject().put(fields.number().orElseThrow(), "asc");
        }
        return query.checkedBy(
                (answer, matching) -> checkPage(answer, matching, like.number().isPresent()));
    }

    private Row rowOf(JsonNode document, Interner<String> words) {
        return new Row(
                WORDS.splitToStream(valueOf(fields.text(), document)
                                .map(JsonNode::asText)
                                .orElse(""))
                        .flatMap(PIECES::splitToStream)
                        .map(words::intern)
                        .toList(),
                valueOf(fields.category(), document).map(JsonNode::asText),
                valueOf(fields.number(), document).map(JsonNode::asDouble));
    }

    private static Optional<JsonNode> valueOf(Optional<String> field, JsonNode document) {
        return field.filter(document::hasNonNull).map(document::get);
    }

    private void checkPage(JsonNode answer, List<Row> matching, boolean sorted) {
        List<Row> page = new ArrayList<>();
        for (JsonNode hit : answer.at("/hits/hits")) {
            int id = Math.floorMod(hit.path("_id").asInt(), rows.size());
            WrongAnswer.unlessEqual("the source of hit " + id, BenchJson.parse(corpus.source(id)), hit.path("_source"));
            WrongAnswer.unlessEqual("whether hit " + id + " matches", true, matching.contains(rows.get(id)));
            page.add(rows.get(id));
        }
        WrongAnswer.unlessEqual(
                "distinct hits",
                Math.min((long) PAGE, matching.size()),
                answer.at("/hits/hits")
                        .valueStream()
                        .map(hit -> hit.path("_id"))
                        .distinct()
                        .count());
        if (sorted) {
            WrongAnswer.unlessEqual(
                    "the order",
                    matching.stream()
                            .flatMap(row -> row.number().stream())
                            .sorted()
                            .limit(PAGE)
                            .toList(),
                    page.stream().flatMap(row -> row.number().stream()).toList());
        }
    }

    private static void checkCounts(JsonNode answer, List<Row> matching) {
        Multiset<String> counts = HashMultiset.create();
        matching.forEach(row -> row.category().ifPresent(counts::add));
        List<Integer> found = new ArrayList<>();
        for (JsonNode bucket : answer.at("/aggregations/categories/buckets")) {
            String key = bucket.path("key").asText();
            found.add(bucket.path("doc_count").asInt());
            WrongAnswer.unlessEqual("the count of " + key, counts.count(key), found.getLast());
        }
        WrongAnswer.unlessEqual(
                "the largest counts",
                counts.entrySet().stream()
                        .map(Multiset.Entry::getCount)
                        .sorted(Comparator.reverseOrder())
                        .limit(PAGE)
                        .toList(),
                found);
    }

    private interface Check {
        void accept(JsonNode answer, List<Row> matching);
    }

    /** Builds a query twice: as JSON for the server, and as a predicate for the check. */
    private final class Query {
        final ObjectNode body = BenchJson.object().put("track_total_hits", true);
        private final ObjectNode bool = body.withObject("/query/bool");
        private final ArrayNode filters = bool.putArray("filter");
        private Predicate<Row> matches = row -> true;

        void withWord(String word) {
            bool.withObject("/must/match").put(fields.text().orElseThrow(), word);
            matches = matches.and(row -> row.words().contains(word));
        }

        void inCategory(String category) {
            filters.addObject().putObject("term").put(fields.category().orElseThrow(), category);
            matches = matches.and(row -> row.category().filter(category::equals).isPresent());
        }

        void between(double low, double high) {
            filters.addObject()
                    .putObject("range")
                    .putObject(fields.number().orElseThrow())
                    .put("gte", low)
                    .put("lte", high);
            matches = matches.and(row ->
                    row.number().filter(value -> low <= value && value <= high).isPresent());
        }

        Search checkedBy(Check details) {
            return new Search(body.toString(), answer -> {
                List<Row> matching = rows.stream().filter(matches).toList();
                WrongAnswer.unlessEqual(
                        "the total of " + body,
                        matching.size(),
                        answer.at("/hits/total/value").asInt(-1));
                details.accept(answer, matching);
            });
        }
    }
}
