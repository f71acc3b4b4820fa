package tidemark.search.shard;

import org.apache.lucene.search.IndexOrDocValuesQuery;
import org.apache.lucene.search.NumericDocValuesRangeQuery;
import org.apache.lucene.search.PointRangeQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.util.NumericUtils;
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

    /** Returns the code that a point of 4 or 8 bytes holds. */
    static long decode(byte[] packed) {
        return packed.length == Integer.BYTES
                ? NumericUtils.sortableBytesToInt(packed, 0)
                : NumericUtils.sortableBytesToLong(packed, 0);
    }

    NumericRange within(long otherLowest, long otherHighest) {
        return new NumericRange(field, Math.max(lowest, otherLowest), Math.min(highest, otherHighest));
    }
}
