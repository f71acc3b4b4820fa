package tidemark.cli.transfer.types;

import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tries to read a column's values as numbers, and infers their currency and their decimal mark. */
final class NumberColumnDetector {
    /**
     * A leading currency sign, as in $250,000, means that a comma groups thousands. A trailing one, as in 250.000 €,
     * means that a point does. 1.659 € stays ambiguous, because it may be the price of a litre of fuel.
     */
    private static final Pattern COMMA_GROUPS = Pattern.compile("[-(]?\\p{Sc}-?\\d{1,3},\\d{3}\\)?");

    private static final Pattern POINT_GROUPS = Pattern.compile("-?\\d{2,3}\\.\\d{3}\\h?\\p{Sc}");

    private final NotationCandidates<DecimalMark> readings = new NotationCandidates<>(List.of(DecimalMark.values()));
    private final @Nullable DecimalMark given;
    private String currency = "";
    private @Nullable DecimalMark styleOfAmounts;
    private boolean hasCommas;
    private boolean hasPoints;
    private boolean pointsEndInZero = true;

    NumberColumnDetector(@Nullable DecimalMark given) {
        this.given = given;
    }

    NotationCandidates<DecimalMark> readings() {
        return readings;
    }

    boolean hasCommas() {
        return hasCommas;
    }

    void observe(long line, String text) {
        if (readings.outliers().ruleOutType()) {
            return;
        }
        String sign = CellPatterns.currencyOf(text);
        // An amount in a second currency keeps its sign, and so does not count as a number.
        boolean isAmount = sign.length() == 1 && (currency.isEmpty() || currency.equals(sign));
        String number = isAmount ? CellPatterns.withoutCurrency(text) : text;
        if (!readings.observe(line, text, number)) {
            return;
        }
        if (isAmount) {
            currency = sign;
            if (COMMA_GROUPS.matcher(text).matches()) {
                styleOfAmounts = DecimalMark.POINT;
            } else if (POINT_GROUPS.matcher(text).matches()) {
                styleOfAmounts = DecimalMark.COMMA;
            }
        }
        hasCommas |= number.indexOf(',') >= 0;
        if (number.indexOf('.') >= 0) {
            hasPoints = true;
            pointsEndInZero &= number.endsWith("0");
        }
    }

    /** Chooses the number type. Stops the import if the decimal mark is ambiguous. */
    ColumnType resolve(String name, Set<DecimalMark> usualInFile, Consumer<String> notes) {
        DecimalMark decimal = readings.choose(preferred(usualInFile), name, "number", "--decimal");
        if (!currency.isEmpty()) {
            notes.accept("[" + name + "] is in " + currency + "; the sign is left out.");
        }
        return new ColumnType(
                new InferredMapping(
                        readings.hasFractions(decimal) ? ValueKind.FRACTION : ValueKind.WHOLE,
                        readings.outliers().firstWord() != null),
                cell -> decimal.read(currency.isEmpty() ? cell : CellPatterns.withoutCurrency(cell)));
    }

    /**
     * Returns the decimal marks to prefer. A program may write decimal points in its own columns beside prices copied
     * from a page as 250.000. So a point in other columns is no evidence for amounts of money, or for numbers that all
     * end in zero.
     */
    private Set<DecimalMark> preferred(Set<DecimalMark> usualInFile) {
        if (given != null) {
            return Set.of(given);
        }
        if (styleOfAmounts != null) {
            return Set.of(styleOfAmounts);
        }
        boolean mayGroupByPoints = hasPoints && (pointsEndInZero || !currency.isEmpty());
        return mayGroupByPoints && usualInFile.contains(DecimalMark.POINT) ? Set.of() : usualInFile;
    }
}
