package tidemark.search.shard;

import java.io.IOException;
import org.apache.lucene.index.ExitableDirectoryReader.ExitingReaderException;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.BulkScorer;
import org.apache.lucene.search.CollectionTerminatedException;
import org.apache.lucene.search.Collector;
import org.apache.lucene.search.IndexOrDocValuesQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.LeafCollector;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.QueryCache;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.ScorerSupplier;
import org.apache.lucene.search.Weight;
import org.apache.lucene.util.Bits;
import org.jspecify.annotations.Nullable;

/**
 * A searcher that stops collecting when its timer fires, and keeps what it has collected. It uses the node's {@link
 * FilterIndexes}. Not thread-safe.
 */
class TimedSearcher extends IndexSearcher {
    private static final int SMALLEST_WINDOW = 256;
    private static final int LARGEST_WINDOW = 128 * 1024;
    private static final long QUICK_WINDOW_NANOS = 5_000_000;

    private final ShardTimer timer;
    private final FilterIndexes indexes;

    TimedSearcher(IndexReader reader, ShardTimer timer, FilterIndexes indexes) throws IOException {
        this(reader, timer, indexes, TermsView.STORED);
    }

    TimedSearcher(IndexReader reader, ShardTimer timer, FilterIndexes indexes, TermsView view) throws IOException {
        super(new TimedReader(reader, timer, indexes, view));
        this.timer = timer;
        this.indexes = indexes;
        setTimeout(timer);
    }

    final ShardTimer timer() {
        return timer;
    }

    @Override
    public final Weight createWeight(Query query, ScoreMode mode, float boost) throws IOException {
        NumericRange range = NumericRange.of(query);
        if (range == null) {
            return super.createWeight(query, mode, boost);
        }
        Weight weight = new RangeWeight((IndexOrDocValuesQuery) query, range, this, indexes, mode, boost);
        QueryCache cache = getQueryCache();
        return mode.needsScores() || cache == null ? weight : cache.doCache(weight, getQueryCachingPolicy());
    }

    /** Searches with a weight that another searcher of the same reader has made. */
    final void search(Weight weight, Collector collector) throws IOException {
        search(
                getLeafContexts().stream()
                        .map(LeafReaderContextPartition::createForEntireSegment)
                        .toArray(LeafReaderContextPartition[]::new),
                weight,
                collector);
    }

    @Override
    protected final void search(LeafReaderContextPartition[] segments, Weight weight, Collector collector)
            throws IOException {
        collector.setWeight(weight);
        RequiredTerms required = new RequiredTerms(weight.getQuery());
        for (LeafReaderContextPartition segment : segments) {
            if (!required.ruleOut(segment.ctx.reader())) {
                searchLeaf(segment.ctx, segment.minDocId, segment.maxDocId, weight, collector);
            }
        }
    }

    @Override
    protected final void searchLeaf(LeafReaderContext segment, int from, int to, Weight weight, Collector collector)
            throws IOException {
        if (timer.shouldExit()) {
            return;
        }
        ScorerSupplier scorers;
        LeafCollector leaf;
        try {
            // Most small segments have no match, and then the collector need not open their doc values.
            scorers = weight.scorerSupplier(segment);
            if (scorers == null) {
                return;
            }
            leaf = collector.getLeafCollector(segment);
        } catch (CollectionTerminatedException | ExitingReaderException e) {
            return;
        }
        try {
            scorers.setTopLevelScoringClause();
            score(scorers.bulkScorer(), leaf, segment.reader().getLiveDocs(), from, to);
        } catch (CollectionTerminatedException | ExitingReaderException e) {
            // The collector has enough, or the timer has fired.
        }
        leaf.finish();
    }

    /**
     * Scores a range of documents in bounded windows. Lucene's own windows keep growing, so it would check the time
     * ever more rarely in a slow search.
     */
    private void score(BulkScorer scorer, LeafCollector leaf, @Nullable Bits live, int from, int to)
            throws IOException {
        int window = SMALLEST_WINDOW;
        for (int next = from; next < to && !timer.shouldExit(); ) {
            long start = System.nanoTime();
            next = scorer.score(leaf, live, next, (int) Math.min((long) next + window, to));
            boolean quick = System.nanoTime() - start < QUICK_WINDOW_NANOS;
            window = Math.clamp(quick ? window * 4L : window / 2, SMALLEST_WINDOW, LARGEST_WINDOW);
        }
    }
}
