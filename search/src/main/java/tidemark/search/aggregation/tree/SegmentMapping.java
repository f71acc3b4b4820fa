package tidemark.search.aggregation.tree;

import org.apache.lucene.util.LongValues;
import org.jspecify.annotations.Nullable;

/** Translates the ordinals of one segment's terms to global ordinals. */
public final class SegmentMapping {
    private final int @Nullable [] table;
    private final LongValues packed;
    private final AddedTerms added;

    /** Creates a mapping that reads {@code table}, or {@code packed} if there is none, and then skips added terms. */
    SegmentMapping(int @Nullable [] table, LongValues packed, AddedTerms added) {
        this.table = table;
        this.packed = packed;
        this.added = added;
    }

    public int globalOrd(int segmentOrd) {
        int ord = table == null ? (int) packed.get(segmentOrd) : table[segmentOrd];
        return added.size() == 0 ? ord : added.shift(ord);
    }

    /** Translates the first {@code count} ordinals in place. */
    public void translate(long[] ords, int count) {
        if (table != null) {
            for (int i = 0; i < count; i++) {
                ords[i] = table[(int) ords[i]];
            }
        } else if (!packed.equals(LongValues.IDENTITY)) {
            for (int i = 0; i < count; i++) {
                ords[i] = packed.get(ords[i]);
            }
        }
        if (added.size() > 0) {
            for (int i = 0; i < count; i++) {
                ords[i] = added.shift((int) ords[i]);
            }
        }
    }
}
