package tidemark.search.analysis.chinese;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An immutable sequence of choices with their total cost. Paths share their prefixes, so keeping the few cheapest paths
 * through a text takes time linear in its length.
 */
final class ScoredPath<T> {
    private record Link<T>(@Nullable Link<T> earlier, T choice) {}

    private final @Nullable Link<T> last;
    private final int cost;

    private ScoredPath(@Nullable Link<T> last, int cost) {
        this.last = last;
        this.cost = cost;
    }

    static <T> ScoredPath<T> none() {
        return new ScoredPath<>(null, 0);
    }

    static <T> List<ScoredPath<T>> cheapest(List<ScoredPath<T>> candidates, int count) {
        return candidates.stream()
                .sorted(Comparator.comparingInt(ScoredPath::cost))
                .limit(count)
                .toList();
    }

    ScoredPath<T> then(T choice, int itsCost) {
        return new ScoredPath<>(new Link<>(last, choice), cost + itsCost);
    }

    int cost() {
        return cost;
    }

    List<T> toList() {
        List<T> choices = new ArrayList<>();
        for (Link<T> link = last; link != null; link = link.earlier()) {
            choices.add(link.choice());
        }
        return choices.reversed();
    }
}
