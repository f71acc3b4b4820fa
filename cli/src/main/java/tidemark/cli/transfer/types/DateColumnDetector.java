package tidemark.cli.transfer.types;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tidemark.cli.client.ClientException;

/** Tries to read a column's values as dates, and infers the order of their parts and the century of two-digit years. */
final class DateColumnDetector {
    /**
     * C and Python read two-digit years from 1969 on, and spreadsheets from 1930 on, so the years 30 to 68 are
     * ambiguous.
     */
    private static final int POSIX_CENTURY_START = 1969;

    private final NotationCandidates<DateOrder> readings;
    private final @Nullable Integer centuryStart;
    private final Map<DateOrder, QuotedValue> firstOpenCentury = new EnumMap<>(DateOrder.class);

    DateColumnDetector(@Nullable DateOrder order, @Nullable Integer centuryStart) {
        this.readings = new NotationCandidates<>(order == null ? List.of(DateOrder.values()) : List.of(order));
        this.centuryStart = centuryStart;
    }

    NotationCandidates<DateOrder> readings() {
        return readings;
    }

    void observe(long line, String text) {
        if (readings.outliers().ruleOutType() || !readings.observe(line, text, text)) {
            return;
        }
        readings.latest().forEach((order, date) -> {
            if (date.startsWith("19") && !date.equals(order.read(text, POSIX_CENTURY_START))) {
                firstOpenCentury.putIfAbsent(order, new QuotedValue(line, text));
            }
        });
    }

    /** Chooses the date type. Stops the import if the order or the century is ambiguous. */
    ColumnType resolve(String name, Set<DateOrder> usualInFile) {
        DateOrder order = readings.choose(usualInFile, name, "date", "--date-order");
        QuotedValue open = firstOpenCentury.get(order);
        if (open != null && centuryStart == null) {
            throw new ClientException("in [" + name + "], " + open
                    + ", which can be in two centuries: give the first of the hundred years that the dates lie in, such as"
                    + " --century-start 1930 for " + order.read(open.text(), 1930)
                    + " or --century-start 2000 for " + order.read(open.text(), 2000));
        }
        int start = Objects.requireNonNullElse(centuryStart, POSIX_CENTURY_START);
        return new ColumnType(
                new InferredMapping(ValueKind.DATE, readings.outliers().firstWord() != null),
                cell -> order.read(cell, start));
    }
}
