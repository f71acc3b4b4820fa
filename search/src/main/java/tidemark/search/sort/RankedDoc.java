package tidemark.search.sort;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A matching document with everything that decides its rank.
 *
 * @param shard the index of its shard among those of the search, which breaks ties before {@code doc} does
 * @param doc its doc ID in the shard's snapshot
 * @param score NaN when scores were not computed
 * @param values one for each key of the order
 * @param group the value of the collapse field, if hits are collapsed
 */
public record RankedDoc(
        int shard,
        int doc,
        float score,
        List<SortValue> values,
        @Nullable SortValue group) {

    /** Returns the length of the keywords among its values, which is not known before the document is ranked. */
    public long textBytes() {
        long bytes = lengthOf(group);
        for (SortValue value : values) {
            bytes += lengthOf(value);
        }
        return bytes;
    }

    private static int lengthOf(@Nullable SortValue value) {
        return value instanceof SortValue.Bytes text ? text.value().length : 0;
    }

    public RankedDoc withScore(float computed) {
        return new RankedDoc(shard, doc, computed, values, group);
    }
}
