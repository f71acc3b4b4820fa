package tidemark.server.transfer.types;

import com.google.common.base.Strings;
import com.google.common.collect.Sets;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The notations that have read every value of a column so far, and where they have read one differently. */
final class Readings<N extends Notation> {
    private final Map<N, String> latest = new LinkedHashMap<>();
    private final Map<Set<N>, Cell> differences = new HashMap<>();
    private final Set<N> sawFractions = new HashSet<>();
    private @Nullable Cell misfit;

    Readings(List<N> notations) {
        notations.forEach(notation -> latest.put(notation, ""));
    }

    void see(long line, String text) {
        if (latest.isEmpty()) {
            return;
        }
        latest.replaceAll((notation, before) -> Strings.nullToEmpty(notation.read(text)));
        latest.values().removeIf(String::isEmpty);
        if (latest.isEmpty()) {
            misfit = new Cell(line, text);
            return;
        }

        latest.forEach((one, value) -> {
            if (one instanceof Decimal && !Decimal.isWhole(value)) {
                sawFractions.add(one);
            }
            latest.forEach((other, otherValue) -> {
                if (!value.equals(otherValue)) {
                    differences.putIfAbsent(Set.of(one, other), new Cell(line, text));
                }
            });
        });
    }

    Set<N> possible() {
        return latest.keySet();
    }

    boolean hasFractions(N notation) {
        return sawFractions.contains(notation);
    }

    /** The value that ruled out the last notation. */
    Optional<Cell> misfit() {
        return Optional.ofNullable(misfit);
    }

    /** The first value that two of these notations read differently. */
    Optional<Cell> differenceAmong(Set<N> notations) {
        return differences.entrySet().stream()
                .filter(pair -> notations.containsAll(pair.getKey()))
                .map(Map.Entry::getValue)
                .min(Comparator.comparingLong(Cell::line));
    }

    /** The file's own habit decides, where the column alone does not. Empty if they leave it open. */
    Optional<N> choose(Set<N> habit) {
        Set<N> usual = Sets.intersection(possible(), habit);
        Set<N> left = usual.isEmpty() ? possible() : usual;
        return differenceAmong(left).isPresent()
                ? Optional.empty()
                : left.stream().findFirst();
    }
}
