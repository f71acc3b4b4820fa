package tidemark.search.field;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import tidemark.core.time.DateFormat;

/**
 * The options for parsing the dates in a request. Other field types ignore them.
 *
 * @param format overrides the field's format
 */
public record DateOptions(
        Instant now, ZoneId zone, @Nullable DateFormat format) {

    public static DateOptions at(Instant now) {
        return new DateOptions(now, ZoneOffset.UTC, null);
    }
}
