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

/**
 * The Lucene collector that passes a query's matches to the top-level aggregator. It serves one search on one thread.
 */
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

    /** Wraps this collector for a search that collects nothing else. The searcher must have no executor. */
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

    /** Ends collection, which may have stopped early, and returns the shard's result. */
    public PartialResult finish() throws IOException {
        finishSegment();
        return aggregator.finish(parentOrd -> true);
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

    /**
     * Collects documents in batches, because reading one field for many documents is much faster than alternating
     * between fields.
     */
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
