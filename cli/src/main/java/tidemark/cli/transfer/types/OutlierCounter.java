package tidemark.cli.transfer.types;

import org.jspecify.annotations.Nullable;
import tidemark.cli.client.ClientException;

/**
 * Counts the values of a field that fit a type, and those that do not. A few odd values must not turn a field of
 * numbers or dates into text, because a range on text compares letter by letter and puts 1090 before 600.
 */
final class OutlierCounter {
    private static final int FEW = 2;
    private static final int FEW_PERCENT = 5;
    private static final int HOPELESS_LEAD = 1_000;

    private long fitting;
    private long words;
    private long withDigits;
    private @Nullable QuotedValue firstWord;
    private @Nullable QuotedValue firstWithDigits;

    void countFitting() {
        fitting++;
    }

    void count(long line, String outlier) {
        if (CellPatterns.hasDigits(outlier)) {
            firstWithDigits = withDigits++ == 0 ? new QuotedValue(line, outlier) : firstWithDigits;
        } else {
            firstWord = words++ == 0 ? new QuotedValue(line, outlier) : firstWord;
        }
    }

    /**
     * Returns whether the field is clearly text, so that the rest of a large file need not be tried against the type.
     */
    boolean ruleOutType() {
        return words + withDigits > fitting + HOPELESS_LEAD;
    }

    boolean areMinority() {
        return fitting > words + withDigits;
    }

    /**
     * Returns whether the field can have the type. Words such as "on request" mean no value, and are tolerated. An
     * outlier with digits has a value, which the type would lose.
     */
    boolean allowType() {
        return areMinority() && withDigits == 0;
    }

    @Nullable
    QuotedValue firstWord() {
        return firstWord;
    }

    /** Returns the first value that keeps the field from having the type, or null if no value fits the type. */
    @Nullable
    QuotedValue firstBlockingValue() {
        return fitting == 0 ? null : firstWithDigits == null ? firstWord : firstWithDigits;
    }

    /**
     * Stops the import if only a few outliers have digits, since they may be typing errors. Many of them mean a field
     * of codes, such as house numbers.
     */
    void refuseIfDoubtful(String field, String what) {
        if (areMinority() && withDigits > 0 && withDigits <= Math.max(FEW, fitting * FEW_PERCENT / 100)) {
            throw new ClientException("in [" + field + "], " + firstWithDigits + ", which is not written like the "
                    + what + " around it: correct it, or give --text '" + field + "'");
        }
    }
}
