package tidemark.search.context;

import org.apache.lucene.util.NumericUtils;

/** Reads the points of a numeric field as the codes that its doc values hold. */
public final class PointCodes {
    private PointCodes() {}

    /** Returns the code that a point of 4 or 8 bytes holds. */
    public static long decode(byte[] packed) {
        return packed.length == Integer.BYTES
                ? NumericUtils.sortableBytesToInt(packed, 0)
                : NumericUtils.sortableBytesToLong(packed, 0);
    }
}
