package tidemark.search.shard;

import org.apache.lucene.search.IndexOrDocValuesQuery;
import org.apache.lucene.search.NumericDocValuesRangeQuery;
import org.apache.lucene.search.PointRangeQuery;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;

/** A range of a numeric field's codes, including both ends. The field has both points and doc values. */
record NumericRange(String field, long lowest, long highest) {
    /** Returns the range that a query matches, or null if it is any other kind of query. */
    static @Nullable NumericRange of(Query query) {
        return query instanceof IndexOrDocValuesQuery both
                        && both.getIndexQuery() instanceof PointRangeQuery
                        && both.getRandomAccessQuery() instanceof NumericDocValuesRangeQuery values
                ? new NumericRange(values.getField(), values.lowerValue(), values.upperValue())
                : null;
    }

    NumericRange within(long otherLowest, long otherHighest) {
        return new NumericRange(field, Math.max(lowest, otherLowest), Math.min(highest, otherHighest));
    }
}
