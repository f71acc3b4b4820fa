package tidemark.search.shard;

import java.io.IOException;
import java.util.Objects;
import org.apache.lucene.search.Scorable;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.SimpleCollector;
import org.jspecify.annotations.Nullable;
import tidemark.search.fetch.SearchHits;

/** Records the highest score of any match, which a sort by fields does not track. */
final class MaxScoreCollector extends SimpleCollector {
    private @Nullable Scorable scores;
    private float best = Float.NaN;

    float value() {
        return best;
    }

    @Override
    public ScoreMode scoreMode() {
        return ScoreMode.COMPLETE;
    }

    @Override
    public void setScorer(Scorable scorer) {
        scores = scorer;
    }

    @Override
    public void collect(int doc) throws IOException {
        best = SearchHits.maxScore(best, Objects.requireNonNull(scores).score());
    }
}
