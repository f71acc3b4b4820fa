package tidemark.search.query.lucene;

import java.io.IOException;
import java.util.Objects;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.ScorerSupplier;
import org.apache.lucene.search.TwoPhaseIterator;
import org.apache.lucene.search.Weight;
import org.jspecify.annotations.Nullable;

/**
 * Tests individual documents against a query, outside a search. It is fastest in ascending doc ID order, because any
 * other order restarts the segment. Not thread-safe.
 */
public final class DocumentMatcher {
    private final Weight weight;
    private @Nullable LeafReaderContext segment;
    private @Nullable Scorer scorer;
    private @Nullable TwoPhaseIterator confirmation;
    private DocIdSetIterator candidates = DocIdSetIterator.empty();
    private int unasked;

    public DocumentMatcher(IndexSearcher searcher, Query query, ScoreMode mode) throws IOException {
        weight = searcher.createWeight(searcher.rewrite(query), mode, 1);
    }

    /**
     * Returns the first match from {@code from} (inclusive) to {@code limit} (exclusive), or {@code limit} if there is
     * none.
     */
    public int next(LeafReaderContext in, int from, int limit) throws IOException {
        if (from >= limit) {
            return limit;
        }
        if (!in.equals(segment) || from < unasked) {
            start(in);
        }
        int doc = candidates.docID() < from ? candidates.advance(from) : candidates.docID();
        while (doc < limit && confirmation != null && !confirmation.matches()) {
            doc = candidates.nextDoc();
        }
        unasked = doc < limit ? doc + 1 : limit;
        return Math.min(doc, limit);
    }

    /** The score of the match that {@link #next} has just found. */
    public float score() throws IOException {
        return Objects.requireNonNull(scorer).score();
    }

    private void start(LeafReaderContext in) throws IOException {
        segment = in;
        // A low cost tells Lucene that few documents will be asked about, so that it picks doc values over the index.
        ScorerSupplier supplier = weight.scorerSupplier(in);
        scorer = supplier == null ? null : supplier.get(1);
        confirmation = scorer == null ? null : scorer.twoPhaseIterator();
        if (confirmation != null) {
            candidates = confirmation.approximation();
        } else {
            candidates = scorer == null ? DocIdSetIterator.empty() : scorer.iterator();
        }
    }
}
