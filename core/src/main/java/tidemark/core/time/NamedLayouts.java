package tidemark.core.time;

import com.google.common.collect.ImmutableMap;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalField;
import java.time.temporal.WeekFields;
import java.util.Locale;
import java.util.Optional;

/**
 * The formats that Elasticsearch knows by name. With {@code strict_} before the name, each field must have all its
 * digits.
 *
 * <p>In a shape, {@code y M d} are the date, {@code D} the day of the year, {@code x w e} the ISO week date,
 * {@code H m s} the time, {@code f} a fraction printed as milliseconds, {@code n} one printed in full, {@code z} the
 * zone, and brackets enclose what may be left out, as a fraction and a zone always may. Other characters stand for themselves.
 */
final class NamedLayouts {
    private static final String STRICT = "strict_";
    private static final String OPTIONAL_TIME = "y[-M[-d]][T[H[:m[:sf]]z]]";
    private static final ImmutableMap<String, String> SHAPES = ImmutableMap.<String, String>builder()
            .put("date_optional_time", OPTIONAL_TIME)
            .put("date_optional_time_nanos", OPTIONAL_TIME.replace('f', 'n'))
            .put("iso8601", OPTIONAL_TIME)
            .put("basic_date", "yMd")
            .put("basic_date_time", "yMdTHmsfz")
            .put("basic_date_time_no_millis", "yMdTHmsz")
            .put("basic_ordinal_date", "yD")
            .put("basic_ordinal_date_time", "yDTHmsfz")
            .put("basic_ordinal_date_time_no_millis", "yDTHmsz")
            .put("basic_time", "Hmsfz")
            .put("basic_time_no_millis", "Hmsz")
            .put("basic_t_time", "THmsfz")
            .put("basic_t_time_no_millis", "THmsz")
            .put("basic_week_date", "xWwe")
            .put("basic_week_date_time", "xWweTHmsfz")
            .put("basic_week_date_time_no_millis", "xWweTHmsz")
            .put("date", "y-M-d")
            .put("date_hour", "y-M-dTH")
            .put("date_hour_minute", "y-M-dTH:m")
            .put("date_hour_minute_second", "y-M-dTH:m:s")
            .put("date_hour_minute_second_fraction", "y-M-dTH:m:sf")
            .put("date_hour_minute_second_millis", "y-M-dTH:m:sf")
            .put("date_time", "y-M-dTH:m:sfz")
            .put("date_time_no_millis", "y-M-dTH:m:sz")
            .put("hour", "H")
            .put("hour_minute", "H:m")
            .put("hour_minute_second", "H:m:s")
            .put("hour_minute_second_fraction", "H:m:sf")
            .put("hour_minute_second_millis", "H:m:sf")
            .put("ordinal_date", "y-D")
            .put("ordinal_date_time", "y-DTH:m:sfz")
            .put("ordinal_date_time_no_millis", "y-DTH:m:sz")
            .put("time", "H:m:sfz")
            .put("time_no_millis", "H:m:sz")
            .put("t_time", "TH:m:sfz")
            .put("t_time_no_millis", "TH:m:sz")
            .put("week_date", "x-Ww-e")
            .put("week_date_time", "x-Ww-eTH:m:sfz")
            .put("week_date_time_no_millis", "x-Ww-eTH:m:sz")
            .put("weekyear", "x")
            .put("weekyear_week", "x-Ww")
            .put("weekyear_week_day", "x-Ww-e")
            .put("year", "y")
            .put("year_month", "y-M")
            .put("year_month_day", "y-M-d")
            .buildOrThrow();

    private enum Use {
        PRINT,
        PARSE_STRICTLY,
        PARSE
    }

    private NamedLayouts() {}

    static Optional<DateLayout> named(String name) {
        return switch (name) {
            case "epoch_millis" -> Optional.of(EpochLayout.MILLIS);
            case "epoch_second" -> Optional.of(EpochLayout.SECONDS);
            default -> calendar(name);
        };
    }

    private static Optional<DateLayout> calendar(String name) {
        String shape = SHAPES.get(name.startsWith(STRICT) ? name.substring(STRICT.length()) : name);
        if (shape == null) {
            return Optional.empty();
        }
        boolean basic = name.contains("basic_");
        boolean strict = basic || name.startsWith(STRICT) || name.equals("iso8601");
        DateLayout layout = new CalendarLayout(
                formatter(shape, strict ? Use.PARSE_STRICTLY : Use.PARSE), formatter(shape, Use.PRINT), WeekFields.ISO);
        return Optional.of(shape.startsWith("y[") ? new IsoDateFastPath(layout) : layout);
    }

    private static DateTimeFormatter formatter(String shape, Use use) {
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder();
        for (int i = 0; i < shape.length(); i++) {
            char symbol = shape.charAt(i);
            switch (symbol) {
                case 'y' -> year(builder, ChronoField.YEAR, use);
                case 'x' -> year(builder, WeekFields.ISO.weekBasedYear(), use);
                case 'M' -> digits(builder, ChronoField.MONTH_OF_YEAR, 2, use);
                case 'd' -> digits(builder, ChronoField.DAY_OF_MONTH, 2, use);
                case 'D' -> digits(builder, ChronoField.DAY_OF_YEAR, 3, use);
                case 'w' -> digits(builder, WeekFields.ISO.weekOfWeekBasedYear(), 2, use);
                case 'e' -> digits(builder, ChronoField.DAY_OF_WEEK, 1, use);
                case 'H' -> digits(builder, ChronoField.HOUR_OF_DAY, 2, use);
                case 'm' -> digits(builder, ChronoField.MINUTE_OF_HOUR, 2, use);
                case 's' -> digits(builder, ChronoField.SECOND_OF_MINUTE, 2, use);
                case 'f' -> fraction(builder, 3, use);
                case 'n' -> fraction(builder, 9, use);
                case 'z' -> zone(builder, use);
                case '[' -> builder.optionalStart();
                case ']' -> builder.optionalEnd();
                default -> builder.appendLiteral(symbol);
            }
        }
        return builder.toFormatter(Locale.ROOT).withResolverStyle(ResolverStyle.STRICT);
    }

    private static void year(DateTimeFormatterBuilder builder, TemporalField field, Use use) {
        switch (use) {
            case PRINT -> builder.appendValue(field, 4, 10, SignStyle.EXCEEDS_PAD);
            case PARSE_STRICTLY -> builder.appendValue(field, 4, 4, SignStyle.EXCEEDS_PAD);
            case PARSE -> builder.appendValue(field, 1, 9, SignStyle.NORMAL);
        }
    }

    private static void digits(DateTimeFormatterBuilder builder, TemporalField field, int width, Use use) {
        builder.appendValue(field, use == Use.PARSE ? 1 : width, width, SignStyle.NOT_NEGATIVE);
    }

    private static void fraction(DateTimeFormatterBuilder builder, int printedDigits, Use use) {
        if (use == Use.PRINT) {
            builder.appendFraction(ChronoField.NANO_OF_SECOND, 3, printedDigits, true);
        } else {
            builder.optionalStart()
                    .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
                    .optionalEnd();
            builder.optionalStart().appendLiteral(',');
            builder.appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, false).optionalEnd();
        }
    }

    private static void zone(DateTimeFormatterBuilder builder, Use use) {
        if (use == Use.PRINT) {
            builder.appendOffset("+HH:MM", "Z");
        } else {
            builder.optionalStart().appendZoneOrOffsetId().optionalEnd();
            builder.optionalStart().appendOffset("+HHmm", "Z").optionalEnd();
        }
    }
}
