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

    public RankedDoc withScore(float computed) {
        return new RankedDoc(shard, doc, computed, values, group);
    }
}
