package tidemark.bench.data;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.LocalDate;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Stream;
import tidemark.bench.client.BenchJson;

/** Long articles, of about 700 words. */
final class ArticleShape implements Shape {
    @Override
    public String name() {
        return "articles";
    }

    @Override
    public int weight() {
        return 10;
    }

    @Override
    public ObjectNode fields(SplittableRandom random, double progress) {
        ObjectNode article = BenchJson.object()
                .put("title", Vocabulary.words(random, random.nextInt(4, 11)))
                .put("summary", Vocabulary.sentences(random, 2))
                .put("body", Vocabulary.sentences(random, 1 + (int) Math.min(400, Skew.logNormal(random, 32, 0.7))))
                .put("author", "Author " + Skew.zipf(random, 5_000))
                .put("published", day(random))
                .put("likes", Skew.zipf(random, 100_000));
        Stream.generate(() -> tag(random))
                .limit(random.nextInt(1, 7))
                .distinct()
                .forEach(article.putArray("tags")::add);
        return article;
    }

    @Override
    public Map<String, Function<SplittableRandom, Object>> parameters() {
        return Map.ofEntries(
                Map.entry("word", Vocabulary::searchWord),
                Map.entry("common", random -> Vocabulary.word(random.nextInt(20))),
                Map.entry("phrase", Vocabulary::phrase),
                Map.entry("sentence", random -> Vocabulary.words(random, 12)),
                Map.entry("prefix", random -> Vocabulary.searchWord(random).substring(0, 3)),
                Map.entry("typo", Vocabulary::typo),
                Map.entry("tag", ArticleShape::tag),
                Map.entry("day", ArticleShape::day));
    }

    private static String tag(SplittableRandom random) {
        return Vocabulary.word(500 + Skew.zipf(random, 2_000));
    }

    private static String day(SplittableRandom random) {
        return LocalDate.of(2025, 1, 1).minusDays(Skew.mild(random, 3_650)).toString();
    }
}
