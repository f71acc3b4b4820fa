package tidemark.search.shard;

import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.CollectionTerminatedException;
import org.apache.lucene.search.Collector;
import org.apache.lucene.search.FilterLeafCollector;
import org.apache.lucene.search.FilterScorable;
import org.apache.lucene.search.LeafCollector;
import org.apache.lucene.search.Scorable;
import org.apache.lucene.search.ScoreMode;
import org.jspecify.annotations.Nullable;
import tidemark.search.request.SearchRequest;

/** Passes on to another collector only the documents that {@code min_score} and {@code terminate_after} allow. */
final class LimitingCollector implements Collector {
    private final Collector inner;
    private final Optional<Float> minScore;
    private int left;
    private boolean turnedAway;

    LimitingCollector(Collector inner, SearchRequest search) {
        this.inner = inner;
        this.minScore = search.minScore();
        this.left = search.terminateAfter() == 0 ? Integer.MAX_VALUE : search.terminateAfter();
    }

    static boolean isNeededBy(SearchRequest search) {
        return search.minScore().isPresent() || search.terminateAfter() > 0;
    }

    boolean terminatedEarly() {
        return turnedAway;
    }

    /** Returns an exhaustive score mode, because this collector must see every match. */
    @Override
    public ScoreMode scoreMode() {
        return minScore.isPresent() || inner.scoreMode().needsScores()
                ? ScoreMode.COMPLETE
                : ScoreMode.COMPLETE_NO_SCORES;
    }

    @Override
    public LeafCollector getLeafCollector(LeafReaderContext segment) throws IOException {
        return new FilterLeafCollector(inner.getLeafCollector(segment)) {
            private @Nullable Scorable scores;

            @Override
            public void setScorer(Scorable scorer) throws IOException {
                scores = new FilterScorable(scorer);
                in.setScorer(scores);
            }

            @Override
            public void collect(int doc) throws IOException {
                if (minScore.isPresent() && Objects.requireNonNull(scores).score() < minScore.get()) {
                    return;
                }
                if (left == 0) {
                    turnedAway = true;
                    throw new CollectionTerminatedException();
                }
                left--;
                in.collect(doc);
            }
        };
    }
}
