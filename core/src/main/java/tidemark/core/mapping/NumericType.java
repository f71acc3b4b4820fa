package tidemark.core.mapping;

import com.google.common.base.Ascii;
import java.math.BigDecimal;
import java.math.BigInteger;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;

/** The numeric field types, with the range of each. */
public enum NumericType {
    LONG(Long.MAX_VALUE),
    INTEGER(Integer.MAX_VALUE),
    SHORT(Short.MAX_VALUE),
    BYTE(Byte.MAX_VALUE),
    DOUBLE(0),
    FLOAT(0),
    HALF_FLOAT(0),
    SCALED_FLOAT(0);

    private static final int MAX_NUMBER_LENGTH = 1000;
    private static final BigDecimal BEYOND_LONG = new BigDecimal("1e20");
    private static final BigDecimal HALF = new BigDecimal("0.5");

    /** From this magnitude on, a double no longer tells neighbouring whole numbers apart. */
    public static final double LARGE = 0x1p53;

    private final long highest;

    NumericType(long highest) {
        this.highest = highest;
    }

    /**
     * Parses a number that will be compared with integers or rounded to one. A huge number is replaced by one just
     * outside the range of long, and a fraction below 1 by 0.5, because rounding {@code 1e999999999} would take
     * minutes.
     */
    public static BigDecimal parseForRounding(String text) {
        BigDecimal number;
        try {
            number = new BigDecimal(bounded(text).strip());
        } catch (NumberFormatException e) {
            throw notANumber(text);
        }
        BigDecimal sign = BigDecimal.valueOf(number.signum());
        if (number.abs().compareTo(BEYOND_LONG) > 0) {
            return BEYOND_LONG.multiply(sign);
        }
        return number.abs().compareTo(BigDecimal.ONE) < 0 ? HALF.multiply(sign) : number;
    }

    public static double parseDouble(String text) {
        try {
            return Double.parseDouble(bounded(text));
        } catch (NumberFormatException e) {
            throw notANumber(text);
        }
    }

    /**
     * Returns a Double if the number is below {@link #LARGE} or infinite, and otherwise a BigDecimal with every digit.
     */
    public static Number parseExact(String text) {
        double nearest = parseDouble(text);
        if (!isLarge(nearest) || Double.isInfinite(nearest)) {
            return nearest;
        }
        try {
            return new BigDecimal(text.strip());
        } catch (NumberFormatException e) {
            // Java also reads spellings such as 1e20d, which name a double.
            return new BigDecimal(nearest);
        }
    }

    public static boolean isLarge(double value) {
        return Math.abs(value) >= LARGE;
    }

    public String typeName() {
        return Ascii.toLowerCase(name());
    }

    public boolean isWhole() {
        return highest > 0;
    }

    /** Returns the maximum value of an integer type. */
    public long highest() {
        return highest;
    }

    /** Returns the minimum value of an integer type. */
    public long lowest() {
        return -highest - 1;
    }

    long checked(long value) {
        if (value < lowest() || value > highest) {
            throw outOfRange(Long.toString(value));
        }
        return value;
    }

    /** Parses an integer. A fraction is truncated if {@code coerce} is set, and rejected otherwise. */
    long parseWhole(String text, boolean coerce) {
        BigDecimal number = parseForRounding(text);
        BigInteger whole = number.toBigInteger();
        if (whole.bitLength() >= Long.SIZE) {
            throw outOfRange(text);
        }
        if (!coerce && number.compareTo(new BigDecimal(whole)) != 0) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("Value [" + text + "] has a decimal part");
        }
        return checked(whole.longValue());
    }

    double checkedFinite(double value) {
        double held = this == HALF_FLOAT
                ? Float.float16ToFloat(Float.floatToFloat16((float) value))
                : this == FLOAT ? (float) value : value;
        if (!Double.isFinite(held)) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "[" + typeName() + "] supports only finite values, but got [" + held + "]");
        }
        return value;
    }

    private TidemarkException outOfRange(String text) {
        return ErrorType.ILLEGAL_ARGUMENT.exception(
                "Value [" + text + "] is out of range for " + (this == INTEGER ? "an " : "a ") + typeName());
    }

    private static String bounded(String text) {
        if (text.length() > MAX_NUMBER_LENGTH) {
            throw notANumber(text);
        }
        return text;
    }

    private static TidemarkException notANumber(String text) {
        return ErrorType.NUMBER_FORMAT.exception("For input string: \"" + Ascii.truncate(text, 100, "...") + "\"");
    }
}
