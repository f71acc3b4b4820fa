package tidemark.search.aggregation.values;

import org.apache.lucene.util.NumericUtils;
import tidemark.search.aggregation.tree.TermHashes;
import tidemark.search.sort.SortValue;

/** The codings of numbers, which are the same on every shard. */
public enum NumberCoding implements ValueCoding {
    /** Integers, booleans, and dates in milliseconds: the code is the value. */
    WHOLE,
    /** The code is the bits of a double, arranged to sort. */
    REAL;

    private static final int SMALL_INTEGERS = 128;

    public static long codeOf(double real) {
        return NumericUtils.doubleToSortableLong(real);
    }

    public double asDouble(long code) {
        return this == WHOLE ? (double) code : NumericUtils.sortableLongToDouble(code);
    }

    @Override
    public SortValue key(long code) {
        return this == WHOLE ? new SortValue.Whole(code) : new SortValue.Real(asDouble(code));
    }

    @Override
    public long hash(long code) {
        return TermHashes.HASHER.hashLongToLong(code);
    }

    @Override
    public Position locate(SortValue key) {
        if (this == REAL) {
            return new Position(codeOf(BucketKeys.asDouble(key)), true);
        }
        if (key instanceof SortValue.Whole whole) {
            return new Position(whole.value(), true);
        }
        long ceiling = (long) Math.ceil(BucketKeys.asDouble(key));
        return new Position(ceiling, (double) ceiling == BucketKeys.asDouble(key));
    }

    @Override
    public int denseCodes() {
        return this == WHOLE ? SMALL_INTEGERS : 0;
    }
}
