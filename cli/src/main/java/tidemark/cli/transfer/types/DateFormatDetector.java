package tidemark.cli.transfer.types;

import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tidemark.cli.client.ClientException;

/**
 * Finds the date format that parses every value of a JSON field. Sources are not rewritten, so the mapping must name
 * the format.
 */
final class DateFormatDetector {
    private static final List<String> PATTERNS = List.of(
            "uuuu-MM-dd HH:mm:ss",
            "uuuu/M/d",
            "uuuu/M/d H:mm:ss",
            "d.M.uuuu",
            "d/M/uuuu",
            "M/d/uuuu",
            "d MMM uuuu",
            "d-MMM-uuuu",
            "MMM d, uuuu");

    private final Map<String, DateTimeFormatter> possible = new LinkedHashMap<>();
    private @Nullable QuotedValue first;

    void observe(long line, String text) {
        if (first == null) {
            first = new QuotedValue(line, text);
            if (CellPatterns.hasDigits(text)) {
                PATTERNS.forEach(pattern -> possible.put(
                        pattern,
                        DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT)));
            }
        }
        possible.values().removeIf(format -> !reads(format, text));
    }

    /** Returns the format, or null if none fits. Stops the import if several do. */
    @Nullable
    String resolve(String field) {
        if (possible.size() > 1) {
            throw new ClientException("in [" + field + "], " + first
                    + ", which can be more than one date: map the field as a date with one of the formats "
                    + possible.keySet() + " before the import, or give --text '" + field + "'");
        }
        return possible.keySet().stream().findFirst().orElse(null);
    }

    private static boolean reads(DateTimeFormatter format, String text) {
        try {
            return format.parse(text) != null;
        } catch (DateTimeParseException e) {
            return false;
        }
    }
}
