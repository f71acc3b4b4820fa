package tidemark.search.aggregation.tree;

import java.io.IOException;

/** Collects the documents of one segment. */
@FunctionalInterface
public interface LeafAggregator {

    LeafAggregator IDLE = (doc, owner, score) -> {};

    /**
     * Collects a document. Documents arrive in doc ID order, once for each parent bucket that contains them.
     *
     * @param owner the ordinal of the parent bucket; 0 at the top level
     * @param score meaningless unless an aggregation asked for scores
     */
    void collect(int doc, int owner, float score) throws IOException;

    /** Collects a batch of documents at the top level. It is used only when no aggregation reads scores. */
    default void collectAll(int[] docs, int count) throws IOException {
        for (int i = 0; i < count; i++) {
            collect(docs[i], 0, Float.NaN);
        }
    }

    /** Is called after the segment's last document. */
    default void finish() throws IOException {}

    /** A leaf aggregator that forwards documents to another, and finishes that one when it finishes. */
    abstract class Feeding implements LeafAggregator {
        private final LeafAggregator inner;

        protected Feeding(LeafAggregator inner) {
            this.inner = inner;
        }

        @Override
        public void finish() throws IOException {
            inner.finish();
        }
    }
}
