package tidemark.search.suggest;

import java.util.Comparator;
import java.util.Set;
import java.util.function.Function;
import tidemark.search.sort.RankedDoc;

/** A document that a completion query matched, with its best matching input. */
record CompletionCandidate(String text, RankedDoc rank, Set<String> contexts) {
    /**
     * Orders candidates by weight, and then by text as Elasticsearch does. Among equal weights, texts with fewer Han
     * characters come first: their code point order is meaningless, and a name that the typed initials spell in full
     * must not be crowded out by longer ones.
     */
    static <T> Comparator<T> order(Function<T, String> text, Function<T, RankedDoc> rank) {
        return Comparator.<T, Float>comparing(rank.andThen(RankedDoc::score), Comparator.reverseOrder())
                .thenComparingLong(option -> text.apply(option)
                        .codePoints()
                        .filter(Character::isIdeographic)
                        .count())
                .thenComparing(text)
                .thenComparing(rank, Comparator.comparingInt(RankedDoc::shard).thenComparingInt(RankedDoc::doc));
    }
}
