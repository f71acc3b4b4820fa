package tidemark.cli.transfer.read;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tidemark.cli.transfer.types.CellPatterns;

/**
 * Detects the rows of totals in a table, seeing each row once and in order. A label alone is not enough, since Total is
 * also a company: the row must also add up the rows above it, leave cells empty, or end the table.
 */
final class TotalsRowDetector {
    private static final String WORDS =
            "(grand |sub[- ]?)?totals?|sum|average|mean|summe|gesamt(summe|ergebnis)?|totaal|totale"
                    + "|合计|总计|小计|合計|總計|总和|汇总|平均值?";
    private static final Pattern LABEL = Pattern.compile("(?iu)(" + WORDS + ")\\h*([:：(（].*)?");
    private static final Pattern LABEL_WITH_NAME = Pattern.compile("(?iu)(" + WORDS + ")\\h.*|.*\\h(" + WORDS + "):?");
    private static final int LONGEST_LABEL = 60;

    /** More labelled rows in a row than this are taken for data, and not for closing totals. */
    private static final int MAX_CLOSING_ROWS = 3;

    private final TableRow header;
    private final Consumer<TableRow> data;
    private final Set<Long> lines = new HashSet<>();
    private final List<TableRow> closingRows = new ArrayList<>();
    private final double[] grandTotals;
    private final double[] subtotals;
    private long candidatesInARow;
    private long dataRows;
    private boolean isFirstColumnFull = true;

    /**
     * Creates a detector that passes data rows to {@code data}. Some are passed only after later rows have been seen.
     */
    TotalsRowDetector(TableRow header, Consumer<TableRow> data) {
        this.header = header;
        this.data = data;
        this.grandTotals = new double[header.cells().size()];
        this.subtotals = new double[grandTotals.length];
    }

    void observe(TableRow row) {
        String label = labelOf(row);
        boolean isLabelled = LABEL.matcher(label).matches();
        if (isLabelled ? hasOnlyFigures(row, label) || addsUp(row) : hasGroupLabel(label) && addsUp(row)) {
            lines.add(row.line());
            Arrays.fill(subtotals, 0);
            return;
        }
        boolean mayClose = isLabelled || (isUnlabelled(row, label) && addsUp(row));
        candidatesInARow = mayClose ? candidatesInARow + 1 : 0;
        closingRows.add(row);
        if (!mayClose || candidatesInARow > MAX_CLOSING_ROWS) {
            closingRows.forEach(this::takeAsData);
            closingRows.clear();
        }
    }

    /** Ends the table, and returns the line numbers of its rows of totals. */
    Set<Long> finish() {
        closingRows.forEach(dataRows == 0 ? this::takeAsData : row -> lines.add(row.line()));
        return lines;
    }

    private void takeAsData(TableRow row) {
        dataRows++;
        isFirstColumnFull &= !row.cell(0).isEmpty();
        for (int column = 0; column < grandTotals.length; column++) {
            double amount = CellPatterns.likelyAmount(row.cell(column)).orElse(0);
            grandTotals[column] += amount;
            subtotals[column] += amount;
        }
        data.accept(row);
    }

    /** Returns the first cell that starts with a letter, since a row's number may come before its label. */
    private static String labelOf(TableRow row) {
        for (String cell : row.cells()) {
            if (!cell.isEmpty() && Character.isLetter(cell.charAt(0))) {
                return cell.substring(0, Math.min(cell.length(), LONGEST_LABEL));
            }
        }
        return "";
    }

    private boolean hasGroupLabel(String label) {
        return dataRows > 1 && LABEL_WITH_NAME.matcher(label).matches();
    }

    private boolean isUnlabelled(TableRow row, String label) {
        return label.isEmpty()
                && dataRows > 1
                && isFirstColumnFull
                && row.cell(0).isEmpty();
    }

    private boolean hasOnlyFigures(TableRow row, String label) {
        return row.filled() < header.filled()
                && row.cell(0).equals(label)
                && row.cells().stream().skip(1).allMatch(cell -> cell.isEmpty() || CellPatterns.isNumberOrDate(cell));
    }

    private boolean addsUp(TableRow row) {
        return IntStream.range(0, grandTotals.length).anyMatch(column -> {
            OptionalDouble amount = CellPatterns.likelyAmount(row.cell(column));
            return amount.isPresent()
                    && (isClose(amount.getAsDouble(), grandTotals[column])
                            || isClose(amount.getAsDouble(), subtotals[column]));
        });
    }

    private static boolean isClose(double amount, double sum) {
        return Math.abs(amount - sum) < Math.abs(sum) * 1e-9;
    }
}
