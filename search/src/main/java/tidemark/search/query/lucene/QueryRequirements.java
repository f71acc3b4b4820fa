package tidemark.search.query.lucene;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.lucene.index.Term;
import org.apache.lucene.queries.intervals.IntervalQuery;
import org.apache.lucene.queries.spans.SpanQuery;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.BoostQuery;
import org.apache.lucene.search.CombinedFieldQuery;
import org.apache.lucene.search.ConstantScoreQuery;
import org.apache.lucene.search.DisjunctionMaxQuery;
import org.apache.lucene.search.IndexOrDocValuesQuery;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.MultiPhraseQuery;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.search.PointInSetQuery;
import org.apache.lucene.search.PointRangeQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.SynonymQuery;
import org.apache.lucene.search.TermInSetQuery;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.BytesRefIterator;
import org.apache.lucene.util.NumericUtils;

/**
 * What a document must hold for a query to match it: at least one alternative of every clause. A document that meets
 * the requirements may still not match, but one that does not can never match.
 *
 * @param clauses at most {@link #MAX_CLAUSES}, those that probably rule out the most documents first
 */
public record QueryRequirements(List<Set<Alternative>> clauses) {
    public static final QueryRequirements NONE = new QueryRequirements(List.of());

    static final int MAX_CLAUSES = 6;

    private static final int MAX_ALTERNATIVES = 10_000;

    /** A clause with fewer alternatives is met less often, and a longer term is usually rarer. */
    private static final Comparator<Set<Alternative>> STRICTEST_FIRST = Comparator.<Set<Alternative>>comparingInt(
                    Set::size)
            .thenComparingInt(clause -> -clause.stream()
                    .mapToInt(one -> one instanceof HasTerm has ? has.term().bytes().length : Long.BYTES)
                    .min()
                    .orElse(0));

    /** One way to meet a clause. */
    public sealed interface Alternative {}

    record HasTerm(Term term) implements Alternative {}

    /** One dimension of a point lies between two values of {@link #sortable}, both included. */
    record HasPoint(String field, int dimension, long lowest, long highest) implements Alternative {}

    /** Returns the requirements of a query, or none for a kind of query whose requirements are not known. */
    public static QueryRequirements of(Query query) {
        return switch (query) {
            case TermQuery term -> anyTerm(List.of(term.getTerm()));
            case SynonymQuery synonyms -> anyTerm(synonyms.getTerms());
            case TermInSetQuery terms -> anyTerm(termsOf(terms));
            case PhraseQuery phrase ->
                allOf(Stream.of(phrase.getTerms())
                        .map(term -> anyTerm(List.of(term)))
                        .toList());
            case MultiPhraseQuery phrase ->
                allOf(Stream.of(phrase.getTermArrays())
                        .map(terms -> anyTerm(List.of(terms)))
                        .toList());
            case PointRangeQuery range ->
                allOf(IntStream.range(0, range.getNumDims())
                        .mapToObj(dimension -> within(range, dimension))
                        .toList());
            case PointInSetQuery points -> anyPoint(points);
            case MatchNoDocsQuery none -> anyTerm(List.of());
            case BooleanQuery bool ->
                ofBoolean(
                        bool.clauses().stream()
                                .filter(BooleanClause::isRequired)
                                .map(clause -> of(clause.query()))
                                .toList(),
                        bool.getClauses(Occur.SHOULD).stream()
                                .map(QueryRequirements::of)
                                .toList(),
                        bool.getMinimumNumberShouldMatch());
            case DisjunctionMaxQuery best ->
                anyOf(best.getDisjuncts().stream().map(QueryRequirements::of).toList());
            case BoostQuery boosted -> of(boosted.getQuery());
            case ConstantScoreQuery constant -> of(constant.getQuery());
            case IndexOrDocValuesQuery either -> of(either.getIndexQuery());
            case BlendedQuery blended -> of(blended.inner());
            case SpanQuery spans -> anyTerm(AnalyzedQueries.terms(spans));
            case IntervalQuery intervals -> anyTerm(AnalyzedQueries.terms(intervals));
            case CombinedFieldQuery combined -> anyTerm(AnalyzedQueries.terms(combined));
            default -> NONE;
        };
    }

    /** Returns the requirements of a boolean query, from those of its required and its optional clauses. */
    public static QueryRequirements ofBoolean(
            List<QueryRequirements> required, List<QueryRequirements> optional, int minimum) {
        boolean needsOptional = !optional.isEmpty() && (required.isEmpty() || minimum > 0);
        return allOf(List.of(allOf(required), needsOptional ? anyOf(optional) : NONE));
    }

    /**
     * Returns the requirements of a disjunction. Whichever branch matches meets all its own clauses, and therefore any
     * union that takes one clause from each branch.
     */
    public static QueryRequirements anyOf(List<QueryRequirements> branches) {
        if (branches.contains(NONE)) {
            return NONE;
        }
        List<Set<Alternative>> unions = new ArrayList<>();
        int count = branches.stream()
                .mapToInt(branch -> branch.clauses.size())
                .max()
                .orElse(1);
        for (int i = 0; i < count; i++) {
            Set<Alternative> union = new HashSet<>();
            for (QueryRequirements branch : branches) {
                union.addAll(branch.clauses.get(i % branch.clauses.size()));
            }
            unions.add(union);
        }
        return strictest(unions);
    }

    /** Returns the first eight bytes of one dimension of a point, as a number that sorts as they do. */
    static long sortable(byte[] packed, int dimension, int width) {
        byte[] leading = new byte[Long.BYTES];
        System.arraycopy(packed, dimension * width, leading, 0, Math.min(width, Long.BYTES));
        return NumericUtils.sortableBytesToLong(leading, 0);
    }

    private static QueryRequirements allOf(List<QueryRequirements> parts) {
        List<Set<Alternative>> clauses = new ArrayList<>();
        parts.forEach(part -> clauses.addAll(part.clauses));
        return strictest(clauses);
    }

    private static QueryRequirements strictest(List<Set<Alternative>> clauses) {
        // Most queries have one clause, and a stream would cost more than building them.
        List<Set<Alternative>> usable = new ArrayList<>(clauses.size() > 1 ? new LinkedHashSet<>(clauses) : clauses);
        usable.removeIf(clause -> clause.size() > MAX_ALTERNATIVES);
        usable.sort(STRICTEST_FIRST);
        return new QueryRequirements(List.copyOf(usable.subList(0, Math.min(MAX_CLAUSES, usable.size()))));
    }

    private static QueryRequirements oneOf(Stream<Alternative> alternatives) {
        return strictest(List.of(alternatives.collect(Collectors.toSet())));
    }

    private static QueryRequirements anyTerm(List<Term> terms) {
        return oneOf(terms.stream().map(HasTerm::new));
    }

    private static QueryRequirements within(PointRangeQuery range, int dimension) {
        long lowest = sortable(range.getLowerPoint(), dimension, range.getBytesPerDim());
        long highest = sortable(range.getUpperPoint(), dimension, range.getBytesPerDim());
        return oneOf(
                lowest > highest
                        ? Stream.empty()
                        : Stream.of(new HasPoint(range.getField(), dimension, lowest, highest)));
    }

    private static QueryRequirements anyPoint(PointInSetQuery points) {
        return oneOf(points.getPackedPoints().stream()
                .map(packed -> sortable(packed, 0, points.getBytesPerDim()))
                .map(value -> new HasPoint(points.getField(), 0, value, value)));
    }

    private static List<Term> termsOf(TermInSetQuery query) {
        List<Term> terms = new ArrayList<>();
        BytesRefIterator values = query.getBytesRefIterator();
        try {
            for (BytesRef value = values.next(); value != null; value = values.next()) {
                terms.add(new Term(query.getField(), value));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return terms;
    }
}
