package tidemark.cli.transfer.types;

import com.google.common.base.Strings;
import com.google.common.collect.Sets;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import tidemark.cli.client.ClientException;

/**
 * Tracks which notations can read all of a column's values so far, apart from outliers, and where those notations
 * disagree.
 */
final class NotationCandidates<N extends Notation> {
    private record Difference(QuotedValue cell, String text) {}

    private final Map<N, String> latest = new LinkedHashMap<>();
    private final Map<Set<N>, Difference> differences = new HashMap<>();
    private final Set<N> sawFractions = new HashSet<>();
    private final OutlierCounter outliers = new OutlierCounter();

    NotationCandidates(List<N> notations) {
        notations.forEach(notation -> latest.put(notation, ""));
    }

    /** Records a value, and returns false if no notation can read it. Messages quote the cell as {@code written}. */
    boolean observe(long line, String written, String text) {
        if (CellPatterns.hasDigits(text)) {
            latest.replaceAll((notation, before) -> Strings.nullToEmpty(notation.read(text)));
        }
        if (!CellPatterns.hasDigits(text) || latest.values().stream().allMatch(String::isEmpty)) {
            outliers.count(line, written);
            return false;
        }
        outliers.countFitting();
        latest.values().removeIf(String::isEmpty);
        latest.forEach((one, value) -> {
            if (one instanceof DecimalMark && !DecimalMark.isWhole(value)) {
                sawFractions.add(one);
            }
            latest.forEach((other, otherValue) -> {
                if (!value.equals(otherValue)) {
                    differences.putIfAbsent(Set.of(one, other), new Difference(new QuotedValue(line, written), text));
                }
            });
        });
        return true;
    }

    Set<N> possible() {
        return latest.keySet();
    }

    boolean hasFractions(N notation) {
        return sawFractions.contains(notation);
    }

    /** Returns how each notation read the value that was last passed to {@link #observe}. */
    Map<N, String> latest() {
        return latest;
    }

    OutlierCounter outliers() {
        return outliers;
    }

    /**
     * Chooses the column's notation, using the preferred ones to break a tie. Stops the import if it is still
     * ambiguous.
     */
    N choose(Set<N> preferred, String column, String what, String flag) {
        Set<N> usual = Sets.intersection(possible(), preferred);
        Set<N> left = usual.isEmpty() ? possible() : usual;
        Optional<Difference> open = firstDifferenceAmong(left);
        if (open.isEmpty()) {
            return left.iterator().next();
        }
        String choices = possible().stream()
                .map(notation -> flag + " " + notation.toString().toLowerCase(Locale.ROOT) + " for "
                        + notation.read(open.get().text()))
                .collect(Collectors.joining(", "));
        throw new ClientException("in [" + column + "], " + open.get().cell() + ", which can be more than one " + what
                + ": give " + choices + ", or --text '" + column + "'");
    }

    private Optional<Difference> firstDifferenceAmong(Set<N> notations) {
        return differences.entrySet().stream()
                .filter(pair -> notations.containsAll(pair.getKey()))
                .map(Map.Entry::getValue)
                .min(Comparator.comparingLong(difference -> difference.cell().line()));
    }
}
