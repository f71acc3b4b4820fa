package tidemark.core.time;

import static java.time.temporal.ChronoField.AMPM_OF_DAY;
import static java.time.temporal.ChronoField.DAY_OF_MONTH;
import static java.time.temporal.ChronoField.DAY_OF_YEAR;
import static java.time.temporal.ChronoField.HOUR_OF_AMPM;
import static java.time.temporal.ChronoField.HOUR_OF_DAY;
import static java.time.temporal.ChronoField.MINUTE_OF_HOUR;
import static java.time.temporal.ChronoField.MONTH_OF_YEAR;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.time.temporal.ChronoField.SECOND_OF_MINUTE;
import static java.time.temporal.ChronoField.YEAR;
import static java.time.temporal.ChronoField.YEAR_OF_ERA;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalQueries;
import java.time.temporal.WeekFields;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A date format made of calendar fields. A missing field takes its value from 1970-01-01T00:00. */
record CalendarLayout(DateTimeFormatter parser, DateTimeFormatter printer, WeekFields weeks) implements DateLayout {

    @Override
    public @Nullable Instant parse(String text, ZoneId zone, boolean roundUp) {
        ParsePosition position = new ParsePosition(0);
        // Unlike the formatter itself, its Format reports a mismatch without the cost of an exception.
        if (!(parser.toFormat().parseObject(text, position) instanceof TemporalAccessor fields)
                || position.getIndex() < text.length()) {
            return null;
        }
        try {
            LocalTime time = time(fields);
            return date(fields)
                    .atTime(roundUp ? roundedUp(time, fields, text) : time)
                    .atZone(Objects.requireNonNullElse(fields.query(TemporalQueries.zone()), zone))
                    .toInstant();
        } catch (DateTimeException noSuchDay) {
            return null;
        }
    }

    @Override
    public String print(Instant instant, ZoneId zone) {
        return printer.format(instant.atZone(zone));
    }

    private LocalDate date(TemporalAccessor fields) {
        LocalDate whole = fields.query(TemporalQueries.localDate());
        if (whole != null) {
            return whole;
        }
        int year = valueOf(fields, YEAR, valueOf(fields, YEAR_OF_ERA, valueOf(fields, weeks.weekBasedYear(), 1970)));
        if (fields.isSupported(DAY_OF_YEAR)) {
            return LocalDate.ofYearDay(year, fields.get(DAY_OF_YEAR));
        }
        if (fields.isSupported(weeks.weekBasedYear()) && !fields.isSupported(MONTH_OF_YEAR)) {
            return LocalDate.of(year, 7, 1)
                    .with(weeks.weekOfWeekBasedYear(), valueOf(fields, weeks.weekOfWeekBasedYear(), 1))
                    .with(weeks.dayOfWeek(), 1);
        }
        return LocalDate.of(year, valueOf(fields, MONTH_OF_YEAR, 1), valueOf(fields, DAY_OF_MONTH, 1));
    }

    private static LocalTime time(TemporalAccessor fields) {
        LocalTime whole = fields.query(TemporalQueries.localTime());
        if (whole != null) {
            return whole;
        }
        int halfDayHour = 12 * valueOf(fields, AMPM_OF_DAY, 0) + valueOf(fields, HOUR_OF_AMPM, 0);
        return LocalTime.of(
                valueOf(fields, HOUR_OF_DAY, halfDayHour),
                valueOf(fields, MINUTE_OF_HOUR, 0),
                valueOf(fields, SECOND_OF_MINUTE, 0),
                valueOf(fields, NANO_OF_SECOND, 0));
    }

    /** As in Elasticsearch, only the time of day rounds up: a missing month or day stays the first. */
    private LocalTime roundedUp(LocalTime time, TemporalAccessor resolved, String text) {
        TemporalAccessor written = parser.parseUnresolved(text, new ParsePosition(0));
        boolean hasHour = resolved.isSupported(HOUR_OF_DAY) || resolved.isSupported(HOUR_OF_AMPM);
        return LocalTime.of(
                hasHour ? time.getHour() : 23,
                written.isSupported(MINUTE_OF_HOUR) ? time.getMinute() : 59,
                written.isSupported(SECOND_OF_MINUTE) ? time.getSecond() : 59,
                written.isSupported(NANO_OF_SECOND) ? time.getNano() : 999_999_999);
    }

    private static int valueOf(TemporalAccessor fields, TemporalField field, int fallback) {
        return fields.isSupported(field) ? field.range().checkValidIntValue(fields.getLong(field), field) : fallback;
    }
}
