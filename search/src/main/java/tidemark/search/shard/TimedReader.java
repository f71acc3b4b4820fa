package tidemark.search.shard;

import java.io.IOException;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.ExitableDirectoryReader.ExitingReaderException;
import org.apache.lucene.index.FilterDirectoryReader;
import org.apache.lucene.index.FilterLeafReader;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.PointValues;
import org.apache.lucene.index.QueryTimeout;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.suggest.document.CompletionTerms;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.automaton.CompiledAutomaton;
import org.jspecify.annotations.Nullable;

/**
 * A reader that throws {@link ExitingReaderException} once time is up, while enumerating terms and before each
 * traversal of points. It is never closed, because it holds no reference of its own.
 *
 * <p>Lucene's ExitableDirectoryReader is not used for two reasons. It wraps every doc value that sorts and aggregations
 * read, and it does not check the time before a pattern's first term, although finding that term may read the whole
 * dictionary.
 */
final class TimedReader extends FilterDirectoryReader {
    private final QueryTimeout timer;

    private TimedReader(DirectoryReader reader, QueryTimeout timer) throws IOException {
        super(reader, new SubReaderWrapper() {
            @Override
            public LeafReader wrap(LeafReader segment) {
                return new Segment(segment, timer);
            }
        });
        this.timer = timer;
    }

    static IndexReader wrap(IndexReader reader, QueryTimeout timer) throws IOException {
        return reader instanceof DirectoryReader segments ? new TimedReader(segments, timer) : reader;
    }

    @Override
    protected DirectoryReader doWrapDirectoryReader(DirectoryReader reader) throws IOException {
        return new TimedReader(reader, timer);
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

        Segment(LeafReader segment, QueryTimeout timer) {
            super(segment);
            this.timer = timer;
        }

        @Override
        public @Nullable Terms terms(String field) throws IOException {
            Terms terms = in.terms(field);
            // Completion terms are not wrapped, because the suggester depends on their class.
            return terms == null || terms instanceof CompletionTerms ? terms : new TimedTerms(terms, timer);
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

    private static final class TimedTerms extends FilterLeafReader.FilterTerms {
        private static final int TERMS_PER_CHECK = 8;

        private final QueryTimeout timer;

        TimedTerms(Terms terms, QueryTimeout timer) {
            super(terms);
            this.timer = timer;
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
                        check(timer);
                    }
                    return in.next();
                }
            };
        }
    }

    private static final class Points extends PointValues {
        private final PointValues in;
        private final QueryTimeout timer;

        Points(PointValues in, QueryTimeout timer) {
            this.in = in;
            this.timer = timer;
        }

        @Override
        public PointTree getPointTree() throws IOException {
            check(timer);
            return in.getPointTree();
        }

        @Override
        public byte[] getMinPackedValue() throws IOException {
            return in.getMinPackedValue();
        }

        @Override
        public byte[] getMaxPackedValue() throws IOException {
            return in.getMaxPackedValue();
        }

        @Override
        public int getNumDimensions() throws IOException {
            return in.getNumDimensions();
        }

        @Override
        public int getNumIndexDimensions() throws IOException {
            return in.getNumIndexDimensions();
        }

        @Override
        public int getBytesPerDimension() throws IOException {
            return in.getBytesPerDimension();
        }

        @Override
        public long size() {
            return in.size();
        }

        @Override
        public int getDocCount() {
            return in.getDocCount();
        }
    }
}
