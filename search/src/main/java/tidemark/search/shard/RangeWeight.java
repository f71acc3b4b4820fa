package tidemark.search.shard;

import java.io.IOException;
import java.util.Objects;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.PointValues;
import org.apache.lucene.search.BulkScorer;
import org.apache.lucene.search.ConstantScoreScorerSupplier;
import org.apache.lucene.search.FilterWeight;
import org.apache.lucene.search.IndexOrDocValuesQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.ScorerSupplier;
import org.apache.lucene.search.Weight;
import org.apache.lucene.util.BitSetIterator;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;
import tidemark.search.context.PointCodes;

/**
 * Runs a numeric range by the cheapest means for each segment: the points index, doc values or a
 * {@link BitSlicedIndex}. Lucene's own weight knows only the first two, and reads the points index even to choose.
 */
final class RangeWeight extends FilterWeight {
    /** Up to this size, reading every doc value costs less than opening the points index. */
    private static final int TINY_SEGMENT = 128;

    /** The slices take as long as collecting one point for every so many documents of the segment. */
    private static final int DOCS_PER_POINT = 32;

    /** The slices take as long as reading one doc value for every so many documents of the segment. */
    private static final int DOCS_PER_DOC_VALUE = 128;

    /** Reading a doc value takes as long as collecting this many points, which is also what Lucene assumes. */
    private static final int POINTS_PER_DOC_VALUE = 8;

    private final NumericRange range;
    private final Weight byDocValues;
    private final FilterIndexes indexes;
    private final ScoreMode mode;
    private final float score;

    RangeWeight(
            IndexOrDocValuesQuery query,
            NumericRange range,
            IndexSearcher searcher,
            FilterIndexes indexes,
            ScoreMode mode,
            float score)
            throws IOException {
        super(query.createWeight(searcher, mode, score));
        this.range = range;
        this.byDocValues = query.getRandomAccessQuery().createWeight(searcher, mode, score);
        this.indexes = indexes;
        this.mode = mode;
        this.score = score;
    }

    @Override
    public int count(LeafReaderContext segment) throws IOException {
        return in.count(segment);
    }

    @Override
    public @Nullable ScorerSupplier scorerSupplier(LeafReaderContext segment) throws IOException {
        PointValues points = segment.reader().getPointValues(range.field());
        if (points == null) {
            return null;
        }
        long min = PointCodes.decode(points.getMinPackedValue());
        long max = PointCodes.decode(points.getMaxPackedValue());
        if (max < range.lowest() || min > range.highest()) {
            return null;
        }
        int maxDoc = segment.reader().maxDoc();
        if (min >= range.lowest() && max <= range.highest() && points.getDocCount() == maxDoc) {
            return ConstantScoreScorerSupplier.matchAll(score, mode, maxDoc);
        }
        if (maxDoc <= TINY_SEGMENT) {
            return byDocValues.scorerSupplier(segment);
        }
        ScorerSupplier plain = in.scorerSupplier(segment);
        return plain != null && points.size() == points.getDocCount() && indexes.suitsSlices(maxDoc)
                ? new Choice(segment, points, plain)
                : plain;
    }

    private final class Choice extends ScorerSupplier {
        private final LeafReaderContext segment;
        private final PointValues points;
        private final ScorerSupplier plain;
        private final @Nullable BitSlicedIndex built;

        Choice(LeafReaderContext segment, PointValues points, ScorerSupplier plain) {
            this.plain = plain;
            this.segment = segment;
            this.points = points;
            this.built = indexes.builtSlices(segment, range.field());
        }

        @Override
        public long cost() {
            return built == null ? plain.cost() : built.estimate(range.lowest(), range.highest());
        }

        @Override
        public Scorer get(long leadCost) throws IOException {
            return cheapest(leadCost).get(leadCost);
        }

        @Override
        public BulkScorer bulkScorer() throws IOException {
            return cheapest(Long.MAX_VALUE).bulkScorer();
        }

        private ScorerSupplier cheapest(long leadCost) throws IOException {
            int maxDoc = segment.reader().maxDoc();
            long cost = cost();
            if (cost >= maxDoc / DOCS_PER_POINT && leadCost >= maxDoc / DOCS_PER_DOC_VALUE) {
                BitSlicedIndex slices = built == null ? indexes.wantSlices(segment, range.field(), points) : built;
                if (slices != null) {
                    FixedBitSet matches = slices.between(
                            range.lowest(),
                            range.highest(),
                            DocValues.getSortedNumeric(segment.reader(), range.field()));
                    return ConstantScoreScorerSupplier.fromIterator(
                            new BitSetIterator(matches, cost), score, mode, maxDoc);
                }
            }
            return cost / POINTS_PER_DOC_VALUE > leadCost
                    ? Objects.requireNonNullElse(byDocValues.scorerSupplier(segment), plain)
                    : plain;
        }
    }
}
