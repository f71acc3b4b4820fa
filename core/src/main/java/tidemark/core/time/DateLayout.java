package tidemark.core.time;

import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** One of the alternatives of a {@link DateFormat}. */
interface DateLayout {

    /** Null if the text is not a date in this layout; that is routine, since the next alternative may fit. */
    @Nullable
    Instant parse(String text, ZoneId zone, boolean roundUp);

    String print(Instant instant, ZoneId zone);
}
