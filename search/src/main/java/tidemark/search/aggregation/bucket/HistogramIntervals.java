package tidemark.search.aggregation.bucket;

import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import java.util.function.LongPredicate;
import tidemark.core.json.JsonCursor;
import tidemark.search.aggregation.tree.AggregationContext;
import tidemark.search.aggregation.values.NumberCoding;
import tidemark.search.aggregation.values.ValueColumn;
import tidemark.search.aggregation.values.ValueFormat;
import tidemark.search.aggregation.values.ValueSource;

/** Cuts a line of numbers or of time into the buckets of a histogram. Each is known by the code of its start. */
public sealed interface HistogramIntervals permits NumberIntervals, DateIntervals {

    NumberCoding coding();

    /** The field, with each value replaced by the start of its interval. */
    ValueColumn open(ValueSource source, AggregationContext shard) throws IOException;

    /** The start of the interval after the one that starts here. */
    long next(long start);

    /** The start of the interval that one end of {@code extended_bounds} or {@code hard_bounds} stands for. */
    long startOf(JsonCursor bound, ValueFormat format, Instant now);

    /** Tells the starts of the intervals that {@code hard_bounds} lets through. */
    LongPredicate within(Optional<JsonCursor> min, Optional<JsonCursor> max, ValueFormat format, Instant now);
}
