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
 * Builds one {@code match} for the {@code chinese} analyzer. A document matches by a pair of neighbouring characters,
 * so 海景 does not find every 海 and every 景; one character of a pair may be a homophone.
 *
 * <p>Scores come in tiers, which BM25 only orders within: points for each pair found, and more for holding a whole run
 * of the query as typed. So no short or repetitive text can overtake one that holds the query.
 */
final class ChineseQueryBuilder {
    private static final float FOUND = 2;

    /** BM25 stays below a term's idf, and that below 20; so the two BM25 scores of a pair add up to less than 1. */
    private static final float RELEVANCE = 1f / 40;

    /** A pair's BM25 costs two more clauses, and a longer text has pairs enough to rank by their number alone. */
    private static final int MOST_PIECES_FOR_BM25 = 64;

    private final String field;
    private final List<List<Unigram>> runs;
    private final boolean usesBm25;
    private final Function<Term, Query> word;
    private final List<Query> scored = new ArrayList<>();
    /** For each piece, the ways it can be found. */
    private final List<List<Query>> coverage = new ArrayList<>();

    private int findings;

    ChineseQueryBuilder(String field, List<List<Unigram>> runs, Function<Term, Query> word) {
        this.field = field;
        this.runs = runs;
        this.usesBm25 = runs.stream().mapToInt(List::size).sum() <= MOST_PIECES_FOR_BM25;
        this.word = word;
    }

    Query requiring(IntUnaryOperator required) {
        runs.forEach(this::addRun);
        if (runs.size() > 1) {
            addTier(runs.stream().flatMap(List::stream).map(Unigram::text).toList(), findings);
        }
        BooleanQuery.Builder match = anyOf(scored);
        int pieces = required.applyAsInt(coverage.size());
        if (pieces > 1) {
            List<Query> covered =
                    coverage.stream().<Query>map(ways -> anyOf(ways).build()).toList();
            match.add(anyOf(covered).setMinimumNumberShouldMatch(pieces).build(), Occur.FILTER);
        }
        return match.build();
    }

    private void addRun(List<Unigram> run) {
        int findingsBefore = findings;
        List<String> pairTerms = new ArrayList<>();
        for (int i = 0; i < run.size(); i++) {
            Unigram piece = run.get(i);
            List<Query> ways = new ArrayList<>();
            if (run.size() == 1 || !piece.isOneCharacter()) {
                ways.add(addFinding(piece.isOneCharacter() ? exactly(piece.text()) : word.apply(term(piece.text()))));
            }
            if (i > 0) {
                Bigram pair = new Bigram(run.get(i - 1), piece);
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

    /** Lifts the documents that have these terms in a row above whatever BM25 gives for so many findings. */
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
