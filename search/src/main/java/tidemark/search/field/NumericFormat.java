package tidemark.search.field;

import com.google.common.primitives.Longs;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.ParsePosition;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Locale;
import tidemark.core.error.ErrorType;
import tidemark.core.mapping.FieldType;
import tidemark.core.mapping.NumericType;
import tidemark.core.time.DateMath;

/** Formats and parses the values of a {@link NumericField}. Thread-safe, because cached results share it. */
public sealed interface NumericFormat {

    /** Returns a Long or a Double in the plain format, and a String in any other. */
    Object show(long value);

    default Object show(double value) {
        return show((long) value);
    }

    /** Formats a large value of a {@link DynamicFloatField}. */
    default Object show(BigDecimal value) {
        return show(value.doubleValue());
    }

    /**
     * Parses a bound, a {@code missing} value or a {@code search_after} value. The result is a Long for an integer that
     * fits one, and otherwise a Double, or a BigDecimal if a double would lose digits before the decimal point.
     *
     * @param roundUp whether a date that names a period stands for its end
     */
    Number read(String text, Instant now, boolean roundUp);

    record Plain() implements NumericFormat {
        @Override
        public Object show(long value) {
            return value;
        }

        @Override
        public Object show(double value) {
            return value;
        }

        /** Whole numbers of up to 128 bits, which may be ids, are written without an exponent. */
        @Override
        public Object show(BigDecimal value) {
            BigDecimal stripped = value.stripTrailingZeros();
            BigInteger whole = stripped.toBigInteger();
            return stripped.scale() <= 0 && whole.bitLength() <= 2 * Long.SIZE ? whole : stripped;
        }

        @Override
        public Number read(String text, Instant now, boolean roundUp) {
            Long whole = Longs.tryParse(text);
            if (whole != null) {
                return whole;
            }
            return NumericType.parseExact(text);
        }
    }

    record Decimal(String pattern, DecimalFormat format) implements NumericFormat {
        public static Decimal of(String pattern) {
            try {
                return new Decimal(pattern, new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.ROOT)));
            } catch (IllegalArgumentException e) {
                throw ErrorType.ILLEGAL_ARGUMENT.exception("Invalid format: [" + pattern + "]: " + e.getMessage());
            }
        }

        @Override
        public synchronized Object show(long value) {
            return format.format(value);
        }

        @Override
        public synchronized Object show(double value) {
            return format.format(value);
        }

        @Override
        public synchronized Object show(BigDecimal value) {
            return format.format(value);
        }

        @Override
        public synchronized Number read(String text, Instant now, boolean roundUp) {
            ParsePosition position = new ParsePosition(0);
            Number number = format.parse(text, position);
            return number != null && position.getIndex() == text.length()
                    ? number
                    : new Plain().read(text, now, roundUp);
        }
    }

    /** Formats dates that are stored as milliseconds or nanoseconds, depending on the type. */
    record Dates(FieldType.Date type, ZoneId zone) implements NumericFormat {
        @Override
        public Object show(long value) {
            return type.format().print(type.toInstant(value), zone);
        }

        @Override
        public Number read(String text, Instant now, boolean roundUp) {
            return type.toLong(DateMath.resolve(text, type.format(), now, zone, roundUp));
        }

        /** Returns the same format for milliseconds, which aggregations use for both date types. */
        public Dates inMillis() {
            return new Dates(new FieldType.Date(type.format(), false), zone);
        }
    }

    record Booleans() implements NumericFormat {
        @Override
        public Object show(long value) {
            return Boolean.toString(value != 0);
        }

        @Override
        public Number read(String text, Instant now, boolean roundUp) {
            return text.equals("1") || (!text.equals("0") && FieldType.Bool.parse(text)) ? 1L : 0L;
        }
    }
}
