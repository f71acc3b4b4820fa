package tidemark.core.time;

import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** One of the alternatives of a {@link DateFormat}. */
interface DateLayout {

    /**
     * Parses a date, or returns null if the text does not fit. It does not throw, because the next alternative may fit.
     */
    @Nullable
    Instant parse(String text, ZoneId zone, boolean roundUp);

    String print(Instant instant, ZoneId zone);
}
