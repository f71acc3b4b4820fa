package tidemark.search.shard;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.index.ExitableDirectoryReader.ExitingReaderException;
import org.apache.lucene.index.FilterLeafReader;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.MultiReader;
import org.apache.lucene.index.PointValues;
import org.apache.lucene.index.QueryTimeout;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.suggest.document.CompletionTerms;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.automaton.ByteRunAutomaton;
import org.apache.lucene.util.automaton.CompiledAutomaton;
import org.jspecify.annotations.Nullable;
import tidemark.search.query.lucene.SubstringTerms;

/**
 * A reader that throws {@link ExitingReaderException} once time is up, while enumerating terms and before each
 * traversal of points. It is never closed, because it holds no reference of its own.
 *
 * <p>Lucene's ExitableDirectoryReader is not used for two reasons. It wraps every doc value that sorts and aggregations
 * read, and it does not check the time before a pattern's first term, although finding that term may read the whole
 * dictionary.
 */
final class TimedReader extends MultiReader {
    private final IndexReader in;

    /** The view of the terms comes last, above what builds caches. */
    TimedReader(IndexReader reader, QueryTimeout timer, FilterIndexes indexes, TermsView view) throws IOException {
        super(segmentsOf(reader, timer, indexes, view));
        this.in = reader;
    }

    private static LeafReader[] segmentsOf(
            IndexReader reader, QueryTimeout timer, FilterIndexes indexes, TermsView view) {
        List<LeafReaderContext> leaves = reader.leaves();
        LeafReader[] segments = new LeafReader[leaves.size()];
        Arrays.setAll(segments, i -> view.of(new Segment(leaves.get(i), timer, indexes)));
        return segments;
    }

    @Override
    public @Nullable CacheHelper getReaderCacheHelper() {
        return in.getReaderCacheHelper();
    }

    private static void check(QueryTimeout timer) {
        if (timer.shouldExit()) {
            throw new ExitingReaderException("the search is out of time");
        }
    }

    private static final class Segment extends FilterLeafReader {
        private final QueryTimeout timer;
        private final LeafReaderContext segment;
        private final FilterIndexes indexes;

        Segment(LeafReaderContext segment, QueryTimeout timer, FilterIndexes indexes) {
            super(segment.reader());
            this.segment = segment;
            this.indexes = indexes;
            this.timer = timer;
        }

        @Override
        public @Nullable Terms terms(String field) throws IOException {
            Terms terms = in.terms(field);
            // Completion terms are not wrapped, because the suggester depends on their class.
            return terms == null || terms instanceof CompletionTerms ? terms : new TimedTerms(terms, field, this);
        }

        @Override
        public @Nullable PointValues getPointValues(String field) throws IOException {
            PointValues points = in.getPointValues(field);
            return points == null ? null : new Points(points, timer);
        }

        @Override
        public @Nullable CacheHelper getCoreCacheHelper() {
            return in.getCoreCacheHelper();
        }

        @Override
        public @Nullable CacheHelper getReaderCacheHelper() {
            return in.getReaderCacheHelper();
        }
    }

    private static final class TimedTerms extends FilterLeafReader.FilterTerms implements SubstringTerms {
        private static final int TERMS_PER_CHECK = 8;

        private final String field;
        private final Segment owner;

        TimedTerms(Terms terms, String field, Segment owner) {
            super(terms);
            this.field = field;
            this.owner = owner;
        }

        @Override
        public @Nullable TermsEnum containing(Literal literal, ByteRunAutomaton pattern) throws IOException {
            check(owner.timer);
            // The text is built from the untimed terms, or searches with a short timeout would never finish it.
            TermsText text = owner.indexes.wantText(owner.segment, field, in);
            TermsEnum found = text == null ? null : text.matching(literal, pattern, in);
            return found == null ? null : timed(found);
        }

        @Override
        public TermsEnum iterator() throws IOException {
            return timed(in.iterator());
        }

        @Override
        public TermsEnum intersect(CompiledAutomaton pattern, @Nullable BytesRef start) throws IOException {
            return timed(in.intersect(pattern, start));
        }

        @Override
        public @Nullable BytesRef getMin() throws IOException {
            return in.getMin();
        }

        @Override
        public @Nullable BytesRef getMax() throws IOException {
            return in.getMax();
        }

        private TermsEnum timed(TermsEnum terms) {
            return new FilterLeafReader.FilterTermsEnum(terms) {
                private int calls;

                @Override
                public @Nullable BytesRef next() throws IOException {
                    if (calls++ % TERMS_PER_CHECK == 0) {
                        check(owner.timer);
                    }
                    return in.next();
                }
            };
        }
    }

    private static final class Points extends FilterPointValues {
        private final QueryTimeout timer;

        Points(PointValues in, QueryTimeout timer) {
            super(in);
            this.timer = timer;
        }

        @Override
        public PointTree getPointTree() throws IOException {
            check(timer);
            return super.getPointTree();
        }
    }
}
