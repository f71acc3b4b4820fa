package tidemark.search.aggregation.bucket;

import java.io.IOException;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.util.IOFunction;
import tidemark.search.aggregation.tree.Aggregator;
import tidemark.search.aggregation.tree.LeafAggregator;

/** Passes the documents that satisfy a test on to a bucket's aggregator. */
final class FilteringAggregator extends SingleBucketAggregation.ForwardingAggregator {
    private final IOFunction<LeafReaderContext, DocumentTest> tests;

    /** Tests the documents of one segment. They arrive in doc ID order, and the same one may be tested repeatedly. */
    @FunctionalInterface
    interface DocumentTest {
        boolean passes(int doc) throws IOException;
    }

    FilteringAggregator(IOFunction<LeafReaderContext, DocumentTest> tests, Aggregator bucket) {
        super(bucket);
        this.tests = tests;
    }

    @Override
    public LeafAggregator leaf(LeafReaderContext leaf) throws IOException {
        DocumentTest test = tests.apply(leaf);
        LeafAggregator inside = bucket.leaf(leaf);
        return new LeafAggregator.Forwarding(inside) {
            @Override
            public void collect(int doc, int parentOrd, float score) throws IOException {
                if (test.passes(doc)) {
                    inside.collect(doc, parentOrd, score);
                }
            }
        };
    }
}
