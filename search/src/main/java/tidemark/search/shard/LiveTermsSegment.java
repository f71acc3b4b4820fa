package tidemark.search.shard;

import java.io.IOException;
import org.apache.lucene.index.FilterLeafReader;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.PointValues;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.TermState;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.suggest.document.CompletionTerms;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.FixedBitSet;
import org.apache.lucene.util.IOBooleanSupplier;
import org.apache.lucene.util.automaton.CompiledAutomaton;
import org.jspecify.annotations.Nullable;
import tidemark.search.field.IndexSchema;

/**
 * A segment whose term dictionaries have only the terms of live documents, so that suggestions and expanded queries show
 * no word of the others. It is never closed, because it holds no reference of its own.
 *
 * <p>It shares its segment's cache key, so nothing that is computed from these terms may be cached.
 */
final class LiveTermsSegment extends FilterLeafReader {

    private final boolean isRestricted;

    /**
     * With {@code isRestricted}, the segment is a {@link RoleFilter}'s, and scores must show nothing of the hidden documents
     * either. Terms then count only live documents, and the points are {@link UnboundedPoints}.
     */
    LiveTermsSegment(LeafReader segment, boolean isRestricted) {
        super(segment);
        this.isRestricted = isRestricted;
    }

    @Override
    public @Nullable Terms terms(String field) throws IOException {
        Terms terms = in.terms(field);
        // Completions are checked against the live documents one by one. The paths of nested objects are cached.
        if (terms == null || terms instanceof CompletionTerms || IndexSchema.holdsNestedPaths(field)) {
            return terms;
        }
        return new FilterTerms(terms) {
            @Override
            public TermsEnum iterator() throws IOException {
                return new LiveTermsEnum(in.iterator());
            }

            @Override
            public TermsEnum intersect(CompiledAutomaton pattern, @Nullable BytesRef start) throws IOException {
                return new LiveTermsEnum(in.intersect(pattern, start));
            }

            @Override
            public long size() throws IOException {
                return isRestricted ? -1 : in.size();
            }
        };
    }

    @Override
    public @Nullable PointValues getPointValues(String field) throws IOException {
        PointValues points = in.getPointValues(field);
        return points == null || !isRestricted ? points : new UnboundedPoints(points);
    }

    @Override
    public @Nullable CacheHelper getCoreCacheHelper() {
        return in.getCoreCacheHelper();
    }

    @Override
    public @Nullable CacheHelper getReaderCacheHelper() {
        return null;
    }

    private final class LiveTermsEnum extends FilterTermsEnum {
        private final Bits live = getLiveDocs();
        private final int deleted = numDeletedDocs();
        private @Nullable PostingsEnum postings;

        /** The counts of the current term. The first is negative until they are asked for. */
        private int documents = -1;

        private long occurrences;

        LiveTermsEnum(TermsEnum terms) {
            super(terms);
        }

        @Override
        public @Nullable BytesRef next() throws IOException {
            BytesRef term = in.next();
            while (term != null && !isLive()) {
                term = in.next();
            }
            return term;
        }

        @Override
        public boolean seekExact(BytesRef term) throws IOException {
            return in.seekExact(term) && isLive();
        }

        @Override
        public @Nullable IOBooleanSupplier prepareSeekExact(BytesRef term) throws IOException {
            IOBooleanSupplier found = in.prepareSeekExact(term);
            return found == null ? null : () -> found.get() && isLive();
        }

        @Override
        public void seekExact(BytesRef term, TermState state) throws IOException {
            documents = -1;
            in.seekExact(term, state);
        }

        @Override
        public SeekStatus seekCeil(BytesRef term) throws IOException {
            SeekStatus status = in.seekCeil(term);
            if (status == SeekStatus.END || isLive()) {
                return status;
            }
            return next() == null ? SeekStatus.END : SeekStatus.NOT_FOUND;
        }

        @Override
        public int docFreq() throws IOException {
            if (!isRestricted) {
                return in.docFreq();
            }
            count();
            return documents;
        }

        @Override
        public long totalTermFreq() throws IOException {
            if (!isRestricted) {
                return in.totalTermFreq();
            }
            count();
            return occurrences;
        }

        private boolean isLive() throws IOException {
            documents = -1;
            if (in.docFreq() > deleted) {
                return true;
            }
            postings = in.postings(postings, PostingsEnum.NONE);
            return nextLive(postings) != DocIdSetIterator.NO_MORE_DOCS;
        }

        private void count() throws IOException {
            if (documents < 0) {
                documents = 0;
                occurrences = 0;
                postings = in.postings(postings, PostingsEnum.FREQS);
                while (nextLive(postings) != DocIdSetIterator.NO_MORE_DOCS) {
                    documents++;
                    occurrences += postings.freq();
                }
            }
        }

        /** Skips ahead to live documents, so that a common term costs a small tenant little. */
        private int nextLive(PostingsEnum docs) throws IOException {
            int doc = docs.nextDoc();
            while (doc != DocIdSetIterator.NO_MORE_DOCS && !live.get(doc)) {
                int target = live instanceof FixedBitSet bits ? bits.nextSetBit(doc) : doc + 1;
                doc = target == DocIdSetIterator.NO_MORE_DOCS ? target : docs.advance(target);
            }
            return doc;
        }
    }
}
