package tidemark.search.aggregation.tree;

import java.io.IOException;
import java.util.function.IntPredicate;
import org.apache.lucene.index.LeafReaderContext;

/** Collects one aggregation on one shard, for all parent buckets at once. Not thread-safe. */
public interface Aggregator {

    /** Starts collecting a segment. The previous segment has already been finished. */
    LeafAggregator leaf(LeafReaderContext leaf) throws IOException;

    /**
     * Starts a segment whose live documents all belong to the only parent bucket. An aggregator that can take its result
     * from the segment's index does so now, and returns {@link LeafAggregator#IDLE}.
     */
    default LeafAggregator wholeLeaf(LeafReaderContext leaf) throws IOException {
        return leaf(leaf);
    }

    /**
     * Returns the shard's result. Parent buckets that {@code wanted} rejects cannot appear in the response and may be
     * left out.
     */
    PartialResult finish(IntPredicate wanted) throws IOException;
}
