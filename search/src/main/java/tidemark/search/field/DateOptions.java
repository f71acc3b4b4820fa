package tidemark.search.field;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import tidemark.core.time.DateFormat;

/**
 * How a request's dates are read. Fields of other types pay it no heed.
 *
 * @param format overrides the field's own
 */
public record DateOptions(
        Instant now, ZoneId zone, @Nullable DateFormat format) {

    public static DateOptions at(Instant now) {
        return new DateOptions(now, ZoneOffset.UTC, null);
    }
}
