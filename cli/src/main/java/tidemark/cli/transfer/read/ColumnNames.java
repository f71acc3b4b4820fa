package tidemark.cli.transfer.read;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tidemark.cli.client.ClientException;

/** Turns the cells of a table's header into unique, valid field names. */
final class ColumnNames {
    static final String ID = "_id";

    private ColumnNames() {}

    /**
     * Returns a field name for each cell. Dots are replaced, as in "Sq.ft", because they would create objects. Leading
     * underscores are removed, because they mark metadata fields.
     */
    static List<String> of(List<String> header) {
        List<String> wanted = header.stream()
                .map(cell -> CharMatcher.is('.')
                        .trimAndCollapseFrom(CharMatcher.whitespace().collapseFrom(cell, ' '), '_')
                        .strip())
                .map(name -> name.equals(ID) ? name : CharMatcher.is('_').trimLeadingFrom(name))
                .toList();
        Set<String> written = wanted.stream().map(ColumnNames::folded).collect(Collectors.toSet());
        Set<String> taken = new HashSet<>();
        List<String> names = new ArrayList<>();
        for (String cell : wanted) {
            String base = cell.isEmpty() ? "column_" + (names.size() + 1) : cell;
            String name = base;
            for (int repeat = 2;
                    (!name.equals(cell) && written.contains(folded(name))) || !taken.add(folded(name));
                    repeat++) {
                name = base + "_" + repeat;
            }
            names.add(name);
        }
        return names;
    }

    /** Returns the index of the column that a flag names, by field name or header text, in any letter case. */
    static int find(String given, List<String> names, String flag) {
        String wanted = of(List.of(given)).getFirst();
        return IntStream.range(0, names.size())
                .filter(column -> names.get(column).equalsIgnoreCase(wanted))
                .findFirst()
                .orElseThrow(() -> new ClientException(flag + ": there is no column [" + given + "] among " + names));
    }

    private static String folded(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
