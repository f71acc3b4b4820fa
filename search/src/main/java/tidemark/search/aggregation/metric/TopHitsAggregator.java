package tidemark.search.aggregation.metric;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.IntPredicate;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.FieldComparator;
import org.apache.lucene.search.LeafFieldComparator;
import org.apache.lucene.search.Pruning;
import org.apache.lucene.search.Scorable;
import org.apache.lucene.search.SortField;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;
import tidemark.search.aggregation.tree.AggregationContext;
import tidemark.search.aggregation.tree.Aggregator;
import tidemark.search.aggregation.tree.LeafAggregator;
import tidemark.search.fetch.SearchHits;
import tidemark.search.sort.RankedDoc;
import tidemark.search.sort.ShardSort;

/**
 * Keeps the best documents of every bucket. All buckets share one set of Lucene's comparators, used only to read a
 * document's sort values: a collector for each bucket would open the same doc values thousands of times.
 */
final class TopHitsAggregator implements Aggregator {
    private static final int BYTES_PER_BUCKET = 160;

    private final ShardSort sort;
    private final int window;
    private final boolean scored;
    private final AggregationContext shard;
    private final SortField[] keys;
    private final FieldComparator<?>[] comparators;
    private @Nullable TopDocsQueue[] byParentOrd = new TopDocsQueue[0];

    private record CollectedDoc(int doc, float score, Object[] values) {
        long keywordBytes() {
            long bytes = 0;
            for (Object value : values) {
                bytes += value instanceof BytesRef keyword ? keyword.length : 0;
            }
            return bytes;
        }
    }

    private final class TopDocsQueue {
        final PriorityQueue<CollectedDoc> worstFirst =
                new PriorityQueue<>(1, Collections.reverseOrder(TopHitsAggregator.this::compare));
        long total;
        float maxScore = Float.NaN;
    }

    TopHitsAggregator(ShardSort sort, int window, boolean scored, AggregationContext shard) {
        this.sort = sort;
        this.window = window;
        this.scored = scored;
        this.shard = shard;
        this.keys = sort.sort().getSort();
        this.comparators = Arrays.stream(keys)
                .map(key -> key.getComparator(1, Pruning.NONE))
                .toArray(FieldComparator<?>[]::new);
    }

    @Override
    public LeafAggregator leaf(LeafReaderContext leaf) throws IOException {
        Candidate candidate = new Candidate(leaf);
        return (doc, parentOrd, score) -> {
            TopDocsQueue list = shortlistOf(parentOrd);
            list.total++;
            list.maxScore = SearchHits.maxScore(list.maxScore, score);
            candidate.moveTo(doc, score);
            if (list.worstFirst.size() < window) {
                CollectedDoc kept = candidate.keep();
                shard.memory().charge(2 * (sort.bytesPerHit() + kept.keywordBytes()));
                list.worstFirst.add(kept);
            } else if (window > 0 && candidate.beats(list.worstFirst.element())) {
                CollectedDoc kept = candidate.keep();
                long growth = kept.keywordBytes() - list.worstFirst.remove().keywordBytes();

                if (growth > 0) {
                    shard.memory().charge(growth);
                }
                list.worstFirst.add(kept);
            }
        };
    }

    @Override
    public TopHitsAggregation.Ranking finish(IntPredicate wanted) {
        TopHitsAggregation.@Nullable Best[] best = new TopHitsAggregation.Best[byParentOrd.length];
        for (int parentOrd = 0; parentOrd < best.length; parentOrd++) {
            TopDocsQueue list = byParentOrd[parentOrd];
            if (list != null && wanted.test(parentOrd)) {
                List<RankedDoc> docs = list.worstFirst.stream()
                        .map(kept ->
                                sort.rank(kept.doc(), kept.values(), null).withScore(scored ? kept.score() : Float.NaN))
                        .toList();
                best[parentOrd] = new TopHitsAggregation.Best(list.total, list.maxScore, docs);
            }
        }
        return new TopHitsAggregation.Ranking(best, shard.level());
    }

    private TopDocsQueue shortlistOf(int parentOrd) {
        byParentOrd = shard.memory().ensureIndex(byParentOrd, parentOrd);
        TopDocsQueue list = byParentOrd[parentOrd];
        if (list == null) {
            shard.memory().charge(BYTES_PER_BUCKET);
            list = new TopDocsQueue();
            byParentOrd[parentOrd] = list;
        }
        return list;
    }

    private int compare(CollectedDoc one, CollectedDoc other) {
        for (int key = 0; key < keys.length; key++) {
            int order = compare(key, one.values()[key], other.values()[key]);
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(one.doc(), other.doc());
    }

    @SuppressWarnings("unchecked") // Both values came out of this very comparator.
    private int compare(int key, Object one, Object other) {
        int order = ((FieldComparator<Object>) comparators[key]).compareValues(one, other);
        return keys[key].getReverse() ? -order : order;
    }

    /** The current document. Its sort values are read lazily, as comparisons need them. */
    private final class Candidate extends Scorable {
        private final int docBase;
        private final LeafFieldComparator[] readers = new LeafFieldComparator[keys.length];
        private int doc = -1;
        private float score;
        private int loaded;

        Candidate(LeafReaderContext leaf) throws IOException {
            docBase = leaf.docBase;
            for (int key = 0; key < readers.length; key++) {
                readers[key] = comparators[key].getLeafComparator(leaf);
                readers[key].setScorer(this);
            }
        }

        @Override
        public float score() {
            return score;
        }

        void moveTo(int next, float nextScore) {
            loaded = next == doc ? loaded : 0;
            doc = next;
            score = nextScore;
        }

        /** Whether this document ranks above the other. On a tie the other wins, because it came earlier. */
        boolean beats(CollectedDoc other) throws IOException {
            int order = 0;
            for (int key = 0; key < keys.length && order == 0; key++) {
                order = compare(key, value(key), other.values()[key]);
            }
            return order < 0;
        }

        CollectedDoc keep() throws IOException {
            Object[] values = new Object[keys.length];
            for (int key = 0; key < values.length; key++) {
                Object value = value(key);
                values[key] = value instanceof BytesRef reused ? BytesRef.deepCopyOf(reused) : value;
            }
            return new CollectedDoc(docBase + doc, score, values);
        }

        private Object value(int key) throws IOException {
            if (key == loaded) {
                readers[loaded++].copy(0, doc);
            }
            return comparators[key].value(0);
        }
    }
}
