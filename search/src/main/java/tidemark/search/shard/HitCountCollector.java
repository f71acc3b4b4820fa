package tidemark.search.shard;

import java.io.IOException;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.CollectionTerminatedException;
import org.apache.lucene.search.LeafCollector;
import org.apache.lucene.search.TotalHitCountCollector;
import org.apache.lucene.search.Weight;
import tidemark.search.fetch.TotalHits;

/**
 * Counts matches, using index statistics where possible, and stops at the first segment after the limit is exceeded.
 */
final class HitCountCollector extends TotalHitCountCollector {
    private final int limit;
    private final boolean isAlone;

    /**
     * Creates a collector. Unless it is alone, it does not ask the index for a count, because another collector visits
     * every match anyway.
     */
    HitCountCollector(int limit, boolean isAlone) {
        this.limit = limit;
        this.isAlone = isAlone;
    }

    @Override
    public void setWeight(Weight weight) {
        if (isAlone) {
            super.setWeight(weight);
        }
    }

    @Override
    public LeafCollector getLeafCollector(LeafReaderContext segment) throws IOException {
        if (getTotalHits() > limit) {
            throw new CollectionTerminatedException();
        }
        return super.getLeafCollector(segment);
    }

    TotalHits total() {
        return new TotalHits(getTotalHits(), getTotalHits() <= limit);
    }
}
