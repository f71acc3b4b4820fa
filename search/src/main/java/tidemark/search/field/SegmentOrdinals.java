package tidemark.search.field;

import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.SortedSetDocValues;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.BytesRefArray;
import org.apache.lucene.util.BytesRefBuilder;
import org.apache.lucene.util.Counter;
import tidemark.core.error.ErrorType;

/**
 * The fielddata of one segment: the terms of each document, held on the heap for a field without doc values. Immutable.
 *
 * @param starts the index of each document's first ordinal, followed by the total number of ordinals
 */
record SegmentOrdinals(BytesRefArray terms, int[] starts, int[] ordinals, long bytes) {

    static SegmentOrdinals constant(int documents, BytesRef term) {
        BytesRefArray terms = new BytesRefArray(Counter.newCounter());
        terms.append(term);
        int[] starts = IntStream.rangeClosed(0, documents).toArray();
        return new SegmentOrdinals(terms, starts, new int[documents], 2L * Integer.BYTES * documents);
    }

    static SegmentOrdinals uninvert(LeafReader segment, String field, long maxBytes) throws IOException {
        Terms indexed = Terms.getTerms(segment, field);
        Counter bytes = Counter.newCounter();
        bytes.addAndGet(Integer.BYTES * (indexed.getSumDocFreq() + 2L * segment.maxDoc()));
        BytesRefArray terms = new BytesRefArray(bytes);
        int[] starts = new int[segment.maxDoc() + 1];
        PostingsEnum postings = null;
        for (TermsEnum each = indexed.iterator(); each.next() != null; ) {
            terms.append(each.term());
            if (bytes.get() > maxBytes) {
                throw ErrorType.CIRCUIT_BREAKING.exception("[fielddata] Data too large: the terms of [" + field
                        + "] need more than " + maxBytes + " bytes; use a keyword field");
            }
            postings = each.postings(postings, PostingsEnum.NONE);
            while (postings.nextDoc() != DocIdSetIterator.NO_MORE_DOCS) {
                starts[postings.docID() + 1]++;
            }
        }
        Arrays.parallelPrefix(starts, Integer::sum);
        int[] next = starts.clone();
        int[] ordinals = new int[starts[segment.maxDoc()]];
        int ordinal = 0;
        for (TermsEnum each = indexed.iterator(); each.next() != null; ordinal++) {
            postings = each.postings(postings, PostingsEnum.NONE);
            while (postings.nextDoc() != DocIdSetIterator.NO_MORE_DOCS) {
                ordinals[next[postings.docID()]++] = ordinal;
            }
        }
        return new SegmentOrdinals(terms, starts, ordinals, bytes.get());
    }

    SortedSetDocValues iterator() {
        return new SortedSetDocValues() {
            private final BytesRefBuilder spare = new BytesRefBuilder();
            private int doc = -1;
            private int next;

            @Override
            public boolean advanceExact(int target) {
                doc = target;
                next = starts[target];
                return docValueCount() > 0;
            }

            @Override
            public int advance(int target) {
                for (int candidate = target; candidate < starts.length - 1; candidate++) {
                    if (advanceExact(candidate)) {
                        return doc;
                    }
                }
                doc = NO_MORE_DOCS;
                return doc;
            }

            @Override
            public int nextDoc() {
                return advance(doc + 1);
            }

            @Override
            public int docID() {
                return doc;
            }

            @Override
            public int docValueCount() {
                return starts[doc + 1] - starts[doc];
            }

            @Override
            public long nextOrd() {
                return ordinals[next++];
            }

            @Override
            public BytesRef lookupOrd(long ordinal) {
                return terms.get(spare, (int) ordinal);
            }

            @Override
            public long getValueCount() {
                return terms.size();
            }

            @Override
            public long cost() {
                return starts.length;
            }
        };
    }
}
