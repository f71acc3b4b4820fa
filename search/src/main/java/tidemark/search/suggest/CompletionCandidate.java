package tidemark.search.suggest;

import java.util.Comparator;
import java.util.Set;
import java.util.function.Function;
import tidemark.search.sort.RankedDoc;

/** A document that a completion query reached, by the best of its inputs. */
record CompletionCandidate(String text, RankedDoc rank, Set<String> contexts) {
    /**
     * Equal weights go by text, as in Elasticsearch; but Chinese goes by length first. The order of its code points
     * means nothing, and the name that initials spell out in full must not be crowded out by longer ones.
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
