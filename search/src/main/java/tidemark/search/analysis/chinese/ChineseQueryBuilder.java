package tidemark.search.analysis.chinese;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.BoostQuery;
import org.apache.lucene.search.ConstantScoreQuery;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.SynonymQuery;
import org.apache.lucene.search.TermQuery;

/**
 * Builds one {@code match} query for the {@code chinese} analyzer. Documents match by bigrams, so 海景 does not find
 * every 海 and every 景. One character of a bigram may be a homophone.
 *
 * <p>Scores come in tiers, and BM25 only orders documents within a tier. A document earns points for each bigram found,
 * and more for containing a whole run of the query (the text between spaces or punctuation) as typed. A short or
 * repetitive text therefore cannot outrank one that contains the query.
 */
final class ChineseQueryBuilder {
    private static final float FOUND = 2;

    /**
     * Scales BM25 down. A BM25 score is below the term's idf, which is below 20, so a bigram's two scores add up to
     * less than 1.
     */
    private static final float RELEVANCE = 1f / 40;

    /**
     * Longer queries skip BM25: it costs two more clauses for each bigram, and they have enough bigrams to rank by
     * count alone.
     */
    private static final int MAX_UNIGRAMS_FOR_BM25 = 64;

    private final String field;
    private final List<List<Unigram>> runs;
    private final boolean usesBm25;
    private final Function<Term, Query> word;
    private final List<Query> scored = new ArrayList<>();
    /** For each unigram, the queries that count as finding it. */
    private final List<List<Query>> coverage = new ArrayList<>();

    private int findings;

    ChineseQueryBuilder(String field, List<List<Unigram>> runs, Function<Term, Query> word) {
        this.field = field;
        this.runs = runs;
        this.usesBm25 = runs.stream().mapToInt(List::size).sum() <= MAX_UNIGRAMS_FOR_BM25;
        this.word = word;
    }

    Query requiring(IntUnaryOperator required) {
        runs.forEach(this::addRun);
        if (runs.size() > 1) {
            addTier(runs.stream().flatMap(List::stream).map(Unigram::text).toList(), findings);
        }
        BooleanQuery.Builder match = anyOf(scored);
        int unigrams = required.applyAsInt(coverage.size());
        if (unigrams > 1) {
            List<Query> covered =
                    coverage.stream().<Query>map(ways -> anyOf(ways).build()).toList();
            match.add(anyOf(covered).setMinimumNumberShouldMatch(unigrams).build(), Occur.FILTER);
        }
        return match.build();
    }

    private void addRun(List<Unigram> run) {
        int findingsBefore = findings;
        List<String> pairTerms = new ArrayList<>();
        for (int i = 0; i < run.size(); i++) {
            Unigram unigram = run.get(i);
            List<Query> ways = new ArrayList<>();
            if (run.size() == 1 || !unigram.isOneCharacter()) {
                ways.add(addFinding(
                        unigram.isOneCharacter() ? exactly(unigram.text()) : word.apply(term(unigram.text()))));
            }
            if (i > 0) {
                Bigram pair = new Bigram(run.get(i - 1), unigram);
                Query found = addPair(pair);
                ways.add(found);
                coverage.getLast().add(found);
                pairTerms.add(pair.term());
            }
            coverage.add(ways);
        }
        addTier(pairTerms.isEmpty() ? List.of(run.getFirst().text()) : pairTerms, findings - findingsBefore);
    }

    private Query addPair(Bigram pair) {
        addRelevance(exactly(pair.term()));
        SynonymQuery.Builder alike = new SynonymQuery.Builder(field);
        pair.soughtTerms().forEach(sought -> alike.addTerm(term(sought)));
        return addFinding(alike.build());
    }

    private Query addFinding(Query finding) {
        findings++;
        scored.add(new BoostQuery(new ConstantScoreQuery(finding), FOUND));
        addRelevance(finding);
        return finding;
    }

    private void addRelevance(Query query) {
        if (usesBm25) {
            scored.add(new BoostQuery(query, RELEVANCE));
        }
    }

    /**
     * Boosts the documents that contain these terms as a phrase by more than BM25 can give for {@code outweighed}
     * matches.
     */
    private void addTier(List<String> terms, int outweighed) {
        Query inRow = new PhraseQuery(field, terms.toArray(String[]::new));
        scored.add(new BoostQuery(new ConstantScoreQuery(inRow), (float) outweighed));
    }

    private Query exactly(String text) {
        return new TermQuery(term(text));
    }

    private Term term(String text) {
        return new Term(field, text);
    }

    private static BooleanQuery.Builder anyOf(List<Query> queries) {
        BooleanQuery.Builder any = new BooleanQuery.Builder();
        queries.forEach(query -> any.add(query, Occur.SHOULD));
        return any;
    }
}
