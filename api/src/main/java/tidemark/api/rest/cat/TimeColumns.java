package tidemark.api.rest.cat;

import static tidemark.api.rest.cat.CatColumn.column;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** The columns with which a table of one row begins, so that its output can be logged over time. */
final class TimeColumns {
    private static final DateTimeFormatter TIME_OF_DAY =
            DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    static final CatColumn<Instant> EPOCH =
            column("epoch,t,time", "seconds since 1970", now -> Long.toString(now.getEpochSecond()));
    static final CatColumn<Instant> TIMESTAMP =
            column("timestamp,ts,hms,hhmmss", "time of day in UTC", TIME_OF_DAY::format);

    private TimeColumns() {}
}
