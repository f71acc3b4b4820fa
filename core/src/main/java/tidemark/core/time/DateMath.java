package tidemark.core.time;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;

/** Works out expressions such as {@code now-1d/d} and {@code 2024-05-17||+1M}. */
public final class DateMath {
    private static final String NOW = "now";
    private static final String ANCHOR_END = "||";
    private static final Pattern STEP = Pattern.compile("(?:/|([+-])(\\d{0,10}))([a-zA-Z])");

    private DateMath() {}

    /**
     * Returns the instant that an expression or a plain date stands for.
     *
     * @param roundUp whether rounding, and a plain date with no time of day, go to the end of the period
     */
    public static Instant resolve(String expression, DateFormat format, Instant now, ZoneId zone, boolean roundUp) {
        if (expression.startsWith(NOW)) {
            return apply(expression.substring(NOW.length()), now, zone, roundUp);
        }
        int split = expression.indexOf(ANCHOR_END);
        if (split < 0) {
            return anchor(expression, format, zone, roundUp);
        }
        Instant anchor = anchor(expression.substring(0, split), format, zone, false);
        return apply(expression.substring(split + ANCHOR_END.length()), anchor, zone, roundUp);
    }

    private static Instant anchor(String text, DateFormat format, ZoneId zone, boolean roundUp) {
        try {
            return format.parse(text, zone, roundUp);
        } catch (TidemarkException e) {
            throw ErrorType.PARSE
                    .failure(e.failure().reason())
                    .causedBy(e.failure())
                    .exception();
        }
    }

    private static Instant apply(String math, Instant start, ZoneId zone, boolean roundUp) {
        try {
            ZonedDateTime time = start.atZone(zone);
            Matcher step = STEP.matcher(math);
            for (int at = 0; at < math.length(); at = step.end()) {
                if (!step.region(at, math.length()).lookingAt()) {
                    throw ErrorType.PARSE.exception("operator not supported for date math [" + math + "]");
                }
                ChronoUnit unit = unit(step.group(3), math);
                if (step.group(1) == null) {
                    time = roundUp ? floor(time, unit).plus(1, unit).minusNanos(1) : floor(time, unit);
                } else {
                    long amount = step.group(2).isEmpty() ? 1 : Long.parseLong(step.group(2));
                    time = time.plus(step.group(1).equals("-") ? -amount : amount, unit);
                }
            }
            return time.toInstant();
        } catch (DateTimeException | ArithmeticException e) {
            throw ErrorType.PARSE.exception("date math [" + math + "] leaves the range of dates");
        }
    }

    private static ChronoUnit unit(String symbol, String math) {
        return switch (symbol) {
            case "y" -> ChronoUnit.YEARS;
            case "M" -> ChronoUnit.MONTHS;
            case "w" -> ChronoUnit.WEEKS;
            case "d" -> ChronoUnit.DAYS;
            case "h", "H" -> ChronoUnit.HOURS;
            case "m" -> ChronoUnit.MINUTES;
            case "s" -> ChronoUnit.SECONDS;
            default ->
                throw ErrorType.PARSE.exception("unit [" + symbol + "] not supported for date math [" + math + "]");
        };
    }

    private static ZonedDateTime floor(ZonedDateTime time, ChronoUnit unit) {
        return switch (unit) {
            case YEARS -> time.withDayOfYear(1).truncatedTo(ChronoUnit.DAYS);
            case MONTHS -> time.withDayOfMonth(1).truncatedTo(ChronoUnit.DAYS);
            case WEEKS -> time.with(DayOfWeek.MONDAY).truncatedTo(ChronoUnit.DAYS);
            default -> time.truncatedTo(unit);
        };
    }
}
