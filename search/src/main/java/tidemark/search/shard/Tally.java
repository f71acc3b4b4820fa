package tidemark.search.shard;

import java.io.IOException;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.CollectionTerminatedException;
import org.apache.lucene.search.LeafCollector;
import org.apache.lucene.search.TotalHitCountCollector;
import tidemark.search.fetch.TotalHits;

/** Counts matches, from the index's own statistics where it can, and stops at the first segment past a limit. */
final class Tally extends TotalHitCountCollector {
    private final int limit;

    Tally(int limit) {
        this.limit = limit;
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
