package tidemark.search.query.lucene;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.QueryVisitor;
import org.apache.lucene.util.QueryBuilder;

/**
 * Analyzes a text into an outline: a query of plain terms, synonyms, phrases and booleans. The outline gives only the
 * structure, and the caller replaces each leaf with the query that it needs.
 */
public final class AnalyzedQueries {
    /**
     * The limit on a text's tokens. Lucene's clause limit is not enough: it buffers all tokens first, and counts a
     * phrase as one clause.
     */
    public static final int MAX_TOKENS = 10_000;

    private AnalyzedQueries() {}

    /** Builds the outline of an unquoted text, or returns empty if the text has no terms. */
    public static Optional<Query> ofTerms(
            Analyzer analyzer, String field, String text, Occur operator, boolean synonymPhrases) {
        Builder builder = new Builder(analyzer);
        builder.setAutoGenerateMultiTermSynonymsPhraseQuery(synonymPhrases);
        return builder.build(field, text, operator, false, 0);
    }

    /**
     * Builds the outline of a phrase, or returns empty if the text has no terms. If multi-word synonyms give several
     * readings of the phrase, the outline is a boolean query with one clause for each.
     */
    public static Optional<Query> ofPhrase(Analyzer analyzer, String field, String text, int slop) {
        return new Builder(analyzer).build(field, text, Occur.MUST, true, slop);
    }

    /** Whether nothing, not even a space or a stop word, follows the last term of a text. */
    public static boolean endsInTerm(Analyzer analyzer, String field, String text) {
        try (TokenStream tokens = analyzer.tokenStream(field, text)) {
            OffsetAttribute offsets = tokens.addAttribute(OffsetAttribute.class);
            int reached = 0;
            tokens.reset();
            while (tokens.incrementToken()) {
                reached = Math.max(reached, offsets.endOffset());
            }
            tokens.end();
            return reached == offsets.endOffset();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the outline with every term, set of synonyms and phrase replaced. */
    public static Query mapLeaves(Query outline, UnaryOperator<Query> change) {
        if (!(outline instanceof BooleanQuery bool)) {
            return change.apply(outline);
        }
        BooleanQuery.Builder changed =
                new BooleanQuery.Builder().setMinimumNumberShouldMatch(bool.getMinimumNumberShouldMatch());
        bool.clauses().forEach(clause -> changed.add(mapLeaves(clause.query(), change), clause.occur()));
        return changed.build();
    }

    /** Works like {@link #mapLeaves}, but applies a different function to the leaves at the end of the text. */
    public static Query mapLeaves(Query outline, UnaryOperator<Query> change, UnaryOperator<Query> changeLast) {
        return mapEnds(outline, true, change, changeLast);
    }

    /**
     * Maps the leaves of one level. Levels alternate: a sequence holds alternatives, and each alternative is a
     * sequence.
     */
    private static Query mapEnds(
            Query outline, boolean sequence, UnaryOperator<Query> change, UnaryOperator<Query> changeLast) {
        if (!(outline instanceof BooleanQuery bool)) {
            return changeLast.apply(outline);
        }
        BooleanQuery.Builder changed =
                new BooleanQuery.Builder().setMinimumNumberShouldMatch(bool.getMinimumNumberShouldMatch());
        for (int i = 0; i < bool.clauses().size(); i++) {
            BooleanClause clause = bool.clauses().get(i);
            boolean ends = !sequence || i == bool.clauses().size() - 1;
            changed.add(
                    ends ? mapEnds(clause.query(), !sequence, change, changeLast) : mapLeaves(clause.query(), change),
                    clause.occur());
        }
        return changed.build();
    }

    public static List<Term> terms(Query outline) {
        Set<Term> terms = new TreeSet<>();
        outline.visit(QueryVisitor.termCollector(terms));
        return List.copyOf(terms);
    }

    /** Counts the terms of an outline, including repeats. */
    public static int length(Query outline) {
        List<Term> all = new ArrayList<>();
        outline.visit(new QueryVisitor() {
            @Override
            public void consumeTerms(Query query, Term... terms) {
                Collections.addAll(all, terms);
            }
        });
        return all.size();
    }

    private static final class Builder extends QueryBuilder {
        Builder(Analyzer analyzer) {
            super(analyzer);
        }

        Optional<Query> build(String field, String text, Occur operator, boolean quoted, int slop) {
            try (TokenStream tokens = new Bounded(analyzer.tokenStream(field, text))) {
                return Optional.ofNullable(createFieldQuery(tokens, operator, field, quoted, slop));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        /** Overrides Lucene's version, which ignores the slop. */
        @Override
        protected Query analyzeGraphPhrase(TokenStream source, String field, int slop) throws IOException {
            return mapLeaves(
                    super.analyzeGraphPhrase(source, field, slop),
                    reading -> PhraseTerms.of(field, reading).toQuery(slop));
        }
    }

    private static final class Bounded extends TokenFilter {
        private int seen;

        Bounded(TokenStream input) {
            super(input);
        }

        @Override
        public boolean incrementToken() throws IOException {
            if (++seen > MAX_TOKENS) {
                throw new IndexSearcher.TooManyClauses();
            }
            return input.incrementToken();
        }
    }
}
