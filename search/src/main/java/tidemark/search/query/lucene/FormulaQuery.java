package tidemark.search.query.lucene;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.Explanation;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.QueryVisitor;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.ScorerSupplier;
import org.apache.lucene.search.Weight;
import org.jspecify.annotations.Nullable;

/**
 * The Lucene query behind {@code function_score}. It matches what another query does, scores by a formula, and may drop
 * documents that score too low. As in Elasticsearch, a boost applies to the inner query and so enters the formula;
 * Lucene's own function score query would apply it afterwards.
 */
public final class FormulaQuery extends Query {
    private final Query query;
    private final ScoreFormula formula;
    private final float minScore;

    /** Creates the query. A {@code minScore} of zero keeps every match. */
    public FormulaQuery(Query query, ScoreFormula formula, float minScore) {
        this.query = query;
        this.formula = formula;
        this.minScore = minScore;
    }

    @Override
    public Query rewrite(IndexSearcher searcher) throws IOException {
        Query rewritten = query.rewrite(searcher);
        return rewritten.equals(query) ? this : new FormulaQuery(rewritten, formula, minScore);
    }

    @Override
    public Weight createWeight(IndexSearcher searcher, ScoreMode scoreMode, float boost) throws IOException {
        if (!scoreMode.needsScores() && minScore <= 0) {
            return searcher.createWeight(query, scoreMode, boost);
        }
        List<Optional<Weight>> filters = new ArrayList<>();
        for (ScoreFormula.Part part : formula.parts()) {
            filters.add(
                    part.filter().isEmpty()
                            ? Optional.empty()
                            : Optional.of(searcher.createWeight(
                                    searcher.rewrite(part.filter().get()), ScoreMode.COMPLETE_NO_SCORES, 1)));
        }
        return new FormulaWeight(searcher.createWeight(query, ScoreMode.COMPLETE, boost), filters);
    }

    @Override
    public void visit(QueryVisitor visitor) {
        query.visit(visitor.getSubVisitor(Occur.MUST, this));
    }

    @Override
    public String toString(String field) {
        List<String> functions =
                formula.parts().stream().map(ScoreFormula.Part::description).toList();
        return "function score (" + query.toString(field) + ", functions: " + functions + ")";
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FormulaQuery that
                && query.equals(that.query)
                && formula.equals(that.formula)
                && Float.compare(minScore, that.minScore) == 0;
    }

    @Override
    public int hashCode() {
        return Objects.hash(classHash(), query, formula, minScore);
    }

    private final class FormulaWeight extends Weight {
        private final Weight inner;
        private final List<Optional<Weight>> filters;

        FormulaWeight(Weight inner, List<Optional<Weight>> filters) {
            super(FormulaQuery.this);
            this.inner = inner;
            this.filters = filters;
        }

        @Override
        public @Nullable ScorerSupplier scorerSupplier(LeafReaderContext segment) throws IOException {
            Scorer scorer = inner.scorer(segment);
            return scorer == null
                    ? null
                    : new DefaultScorerSupplier(new FormulaScorer(scorer, formula.in(segment, filters), minScore));
        }

        @Override
        public Explanation explain(LeafReaderContext segment, int doc) throws IOException {
            Explanation match = inner.explain(segment, doc);
            if (!match.isMatch()) {
                return match;
            }
            Explanation scored = formula.in(segment, filters).explain(doc, match);
            return scored.getValue().floatValue() >= minScore
                    ? scored
                    : Explanation.noMatch("Score value is too low, expected at least " + minScore, scored);
        }

        @Override
        public boolean isCacheable(LeafReaderContext segment) {
            return false;
        }
    }
}
