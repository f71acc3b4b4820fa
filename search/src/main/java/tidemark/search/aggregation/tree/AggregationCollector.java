package tidemark.search.aggregation.tree;

import java.io.IOException;
import java.util.Collection;
import java.util.Objects;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.Collector;
import org.apache.lucene.search.CollectorManager;
import org.apache.lucene.search.LeafCollector;
import org.apache.lucene.search.Scorable;
import org.apache.lucene.search.ScoreMode;
import org.jspecify.annotations.Nullable;

/** Feeds the documents that a query matches to an aggregator. For one search on one thread. */
public final class AggregationCollector implements Collector {
    private static final int BATCH_SIZE = 256;

    private final Aggregator aggregator;
    private final boolean needsScores;
    private final int[] batch = new int[BATCH_SIZE];
    private int batched;
    private LeafAggregator current = LeafAggregator.IDLE;

    public AggregationCollector(Aggregator aggregator, boolean needsScores) {
        this.aggregator = aggregator;
        this.needsScores = needsScores;
    }

    @Override
    public ScoreMode scoreMode() {
        return needsScores ? ScoreMode.COMPLETE : ScoreMode.COMPLETE_NO_SCORES;
    }

    @Override
    public LeafCollector getLeafCollector(LeafReaderContext leaf) throws IOException {
        finishSegment();
        current = aggregator.leaf(leaf);
        return needsScores ? new Scored() : new Batched();
    }

    /** For a search that does nothing else, by a searcher without an executor. */
    public CollectorManager<AggregationCollector, PartialResult> asOnlyCollector() {
        return new CollectorManager<>() {
            @Override
            public AggregationCollector newCollector() {
                return AggregationCollector.this;
            }

            @Override
            public PartialResult reduce(Collection<AggregationCollector> collectors) throws IOException {
                return finish();
            }
        };
    }

    /** Ends the collection, which may have been cut short. */
    public PartialResult finish() throws IOException {
        finishSegment();
        return aggregator.finish(owner -> true);
    }

    private void finishSegment() throws IOException {
        flush();
        current.finish();
        current = LeafAggregator.IDLE;
    }

    private void flush() throws IOException {
        current.collectAll(batch, batched);
        batched = 0;
    }

    private final class Scored implements LeafCollector {
        private @Nullable Scorable scores;

        @Override
        public void setScorer(Scorable scorer) {
            scores = scorer;
        }

        @Override
        public void collect(int doc) throws IOException {
            current.collect(doc, 0, Objects.requireNonNull(scores).score());
        }
    }

    /** Reading one field for a run of documents is much faster than reading several fields for each in turn. */
    private final class Batched implements LeafCollector {
        @Override
        public void setScorer(Scorable scorer) {}

        @Override
        public void collect(int doc) throws IOException {
            batch[batched++] = doc;
            if (batched == batch.length) {
                flush();
            }
        }
    }
}
