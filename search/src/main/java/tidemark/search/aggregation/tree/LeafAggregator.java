package tidemark.search.aggregation.tree;

import java.io.IOException;

/** Collects the documents of one segment. */
@FunctionalInterface
public interface LeafAggregator {

    /** Needs no documents. */
    LeafAggregator IDLE = new LeafAggregator() {
        @Override
        public void collect(int doc, int parentOrd, float score) {}

        @Override
        public void collectAll(DocBatch batch) {}
    };

    /**
     * Collects a document. Documents arrive in doc ID order, once for each parent bucket that contains them.
     *
     * @param parentOrd the ordinal of the parent bucket; 0 at the top level
     * @param score meaningless unless an aggregation asked for scores
     */
    void collect(int doc, int parentOrd, float score) throws IOException;

    /** Collects a batch, which is not empty. It is used only when no aggregation reads scores. */
    default void collectAll(DocBatch batch) throws IOException {
        for (int i = 0; i < batch.size(); i++) {
            collect(batch.doc(i), batch.parentOrd(i), Float.NaN);
        }
    }

    /** Finishes the segment, after its last document has been collected. */
    default void finish() throws IOException {}

    /** A leaf aggregator that forwards documents to another, and finishes that one when it finishes. */
    abstract class Forwarding implements LeafAggregator {
        private final LeafAggregator inner;

        protected Forwarding(LeafAggregator inner) {
            this.inner = inner;
        }

        @Override
        public void finish() throws IOException {
            inner.finish();
        }
    }
}
