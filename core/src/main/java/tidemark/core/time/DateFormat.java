package tidemark.core.time;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.time.temporal.WeekFields;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;

/**
 * An immutable list of named formats and {@link DateTimeFormatter} patterns, joined by two vertical bars. Parsing tries
 * each in turn, and printing uses the first.
 */
public final class DateFormat {
    public static final DateFormat DEFAULT = of("strict_date_optional_time||epoch_millis");
    public static final DateFormat DEFAULT_NANOS = of("strict_date_optional_time_nanos||epoch_millis");

    private static final int MAX_PATTERN_LENGTH = 1000;
    private static final int MAX_DATE_LENGTH = 256;

    private final String pattern;
    private final Locale locale;
    private final ImmutableList<DateLayout> layouts;

    private DateFormat(String pattern, Locale locale) {
        this.pattern = pattern;
        this.locale = locale;
        this.layouts = Splitter.on("||")
                .splitToStream(pattern)
                .map(part -> NamedLayouts.named(part).orElseGet(() -> custom(part, locale)))
                .collect(ImmutableList.toImmutableList());
    }

    public static DateFormat of(String pattern) {
        return of(pattern, Locale.ENGLISH);
    }

    public static DateFormat of(String pattern, Locale locale) {
        if (pattern.length() > MAX_PATTERN_LENGTH) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "a date format may have at most " + MAX_PATTERN_LENGTH + " characters");
        }
        return new DateFormat(pattern, locale);
    }

    /** Reads a {@code time_zone} option, such as {@code +08:00} or {@code Asia/Shanghai}. */
    public static ZoneId zone(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException e) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("unknown time zone [" + name + "]: " + e.getMessage());
        }
    }

    public String pattern() {
        return pattern;
    }

    public Locale locale() {
        return locale;
    }

    public Instant parse(String text) {
        return parse(text, ZoneOffset.UTC, false);
    }

    /**
     * Reads a date, or refuses it.
     *
     * @param zone applies if the text names none
     * @param roundUp whether the missing parts of the time of day take their last value, not their first
     */
    public Instant parse(String text, ZoneId zone, boolean roundUp) {
        Instant instant = firstFit(text, zone, roundUp);
        if (instant == null) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("failed to parse date field ["
                    + Ascii.truncate(text, MAX_DATE_LENGTH, "...") + "] with format [" + pattern + "]");
        }
        return instant;
    }

    public boolean matches(String text) {
        return firstFit(text, ZoneOffset.UTC, false) != null;
    }

    public String print(Instant instant, ZoneId zone) {
        try {
            return layouts.getFirst().print(instant, zone);
        } catch (DateTimeException e) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "cannot print [" + instant + "] with format [" + pattern + "]: " + e.getMessage());
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DateFormat format && pattern.equals(format.pattern) && locale.equals(format.locale);
    }

    @Override
    public int hashCode() {
        return pattern.hashCode();
    }

    @Override
    public String toString() {
        return pattern;
    }

    private @Nullable Instant firstFit(String text, ZoneId zone, boolean roundUp) {
        if (text.isEmpty() || text.length() > MAX_DATE_LENGTH) {
            return null;
        }
        for (DateLayout layout : layouts) {
            Instant instant = layout.parse(text, zone, roundUp);
            if (instant != null) {
                return instant;
            }
        }
        return null;
    }

    private static DateLayout custom(String pattern, Locale locale) {
        if (pattern.isBlank()) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("a date format cannot be empty");
        }
        // Elasticsearch 6 marked java.time patterns with a leading 8, and later versions still accept it.
        String plain = pattern.startsWith("8") ? pattern.substring(1) : pattern;
        try {
            DateTimeFormatter formatter =
                    DateTimeFormatter.ofPattern(plain, locale).withResolverStyle(ResolverStyle.STRICT);
            return new CalendarLayout(formatter, formatter, WeekFields.of(locale));
        } catch (IllegalArgumentException e) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("Invalid format: [" + pattern + "]: " + e.getMessage());
        }
    }
}
