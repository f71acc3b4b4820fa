package tidemark.search.aggregation.tree;

import java.io.IOException;

/** Takes the documents of one segment. */
@FunctionalInterface
public interface LeafAggregator {

    LeafAggregator IDLE = (doc, owner, score) -> {};

    /**
     * Documents come in order, once for each enclosing bucket that holds them.
     *
     * @param owner the number of the enclosing bucket; 0 at the root
     * @param score meaningless unless an aggregation asked for scores
     */
    void collect(int doc, int owner, float score) throws IOException;

    /** The same for a run of documents at the root, when nothing reads scores. */
    default void collectAll(int[] docs, int count) throws IOException {
        for (int i = 0; i < count; i++) {
            collect(docs[i], 0, Float.NaN);
        }
    }

    /** Follows the segment's last document. */
    default void finish() throws IOException {}

    /** Pairs a way of collecting with the aggregator that it feeds, so that finishing reaches that one too. */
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
