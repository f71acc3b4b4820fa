package tidemark.cli.transfer.types;

import com.google.common.base.Strings;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The order of a date's parts. It matters only where a four-digit year or a month's name does not settle it. */
public enum DateOrder implements Notation {
    DMY,
    MDY,
    YMD;

    private static final int LONGEST = 64;

    private static final int SPREADSHEET_CENTURY_START = 1930;

    private static final Pattern DATE = Pattern.compile("""
            (?xi) (?: (?:mon|tue|wed|thu|fri|sat|sun)[a-z]* ,? \\h )?
            (?<first> \\d{1,4} | [a-z]{3,9} ) (?:st|nd|rd|th)? (?<gap> [-/.年] | \\.?\\h )
            (?<second> \\d{1,2} | [a-z]{3,9} ) (?:st|nd|rd|th)? (?: \\k<gap> | 月 | [.,]?\\h )
            (?<third> \\d{1,4} ) 日?
            (?: (?: T | ,?\\h+ ) (?<hour> \\d{1,2} ) : (?<minute> \\d\\d ) (?: : (?<seconds> \\d\\d ) (?: [.,] (?<fraction> \\d{1,9} ) )? )?
                (?: \\h? (?<half> [ap] ) m )? (?: \\h? (?: (?<utc> Z | UTC | GMT ) | (?<offset> [-+] \\d\\d (?: :? \\d\\d )? ) ) )? )?
            """);

    @Override
    public @Nullable String read(String written) {
        return read(written, SPREADSHEET_CENTURY_START);
    }

    /** Parses a date. A two-digit year is taken to lie in the hundred years from {@code centuryStart} on. */
    @Nullable
    String read(String written, int centuryStart) {
        Matcher parts = DATE.matcher(CellPatterns.halfWidth(written));
        if (written.length() > LONGEST || !parts.matches()) {
            return null;
        }
        try {
            LocalDate date = ordered(
                            parts.group("first"), parts.group("second"), parts.group("third"), parts.group("gap"))
                    .toDate(centuryStart);
            return parts.group("hour") == null ? date.toString() : date + "T" + timeOf(parts);
        } catch (DateTimeException | NumberFormatException e) {
            return null;
        }
    }

    private Parts ordered(String first, String second, String third, String gap) {
        boolean hasFullYear = isFullYear(first) || isFullYear(third);
        if (!hasFullYear && gap.equals(".") && (first.length() < 2 || second.length() < 2)) {
            throw new DateTimeException("a version, such as 1.2.10");
        }
        if (isFullYear(first)) {
            return new Parts(first, second, third);
        }
        if (!CellPatterns.isDigits(first)) {
            return new Parts(third, first, second);
        }
        if (!CellPatterns.isDigits(second)) {
            return this == YMD && !hasFullYear ? new Parts(first, second, third) : new Parts(third, second, first);
        }
        return switch (this) {
            case DMY -> new Parts(third, second, first);
            case MDY -> new Parts(third, first, second);
            case YMD -> new Parts(first, second, third);
        };
    }

    private static boolean isFullYear(String part) {
        return part.length() == 4 && CellPatterns.isDigits(part);
    }

    private record Parts(String year, String month, String day) {
        LocalDate toDate(int centuryStart) {
            int number = Integer.parseInt(year);
            if (year.length() == 2) {
                number = centuryStart + Math.floorMod(number - centuryStart, 100);
            }
            if (number < 1000 || day.length() > 2) {
                throw new DateTimeException("no year or no day");
            }
            return LocalDate.of(number, monthOf(month), Integer.parseInt(day));
        }
    }

    private static Month monthOf(String month) {
        if (CellPatterns.isDigits(month)) {
            return Month.of(Integer.parseInt(month));
        }
        return Stream.of(Month.values())
                .filter(known -> known.name().startsWith(month.toUpperCase(Locale.ROOT)))
                .findFirst()
                .orElseThrow(() -> new DateTimeException("no month"));
    }

    private static String timeOf(Matcher parts) {
        int hour = Integer.parseInt(parts.group("hour"));
        if (parts.group("half") != null && hour <= 12) {
            hour = hour % 12 + (parts.group("half").equalsIgnoreCase("p") ? 12 : 0);
        }
        LocalTime time = LocalTime.of(
                hour,
                Integer.parseInt(parts.group("minute")),
                Integer.parseInt(Objects.requireNonNullElse(parts.group("seconds"), "0")),
                Integer.parseInt(Strings.padEnd(Strings.nullToEmpty(parts.group("fraction")), 9, '0')));
        String offset = parts.group("utc") != null ? "Z" : parts.group("offset");
        return DateTimeFormatter.ISO_LOCAL_TIME.format(time)
                + (offset == null ? "" : ZoneOffset.of(offset).getId());
    }
}
