package tidemark.search.aggregation.tree;

import java.io.IOException;
import java.util.function.IntPredicate;
import org.apache.lucene.index.LeafReaderContext;

/** One aggregation at work on one shard, for all the enclosing buckets at once. Used by one thread. */
public interface Aggregator {

    /** Starts on a segment. The one before it has been finished. */
    LeafAggregator leaf(LeafReaderContext leaf) throws IOException;

    /** Hands over its findings. Only the wanted enclosing buckets can still reach the answer. */
    PartialResult finish(IntPredicate wanted) throws IOException;
}
