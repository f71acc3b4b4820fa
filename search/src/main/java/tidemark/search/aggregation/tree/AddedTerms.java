package tidemark.search.aggregation.tree;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.lucene.index.SortedSetDocValues;
import org.apache.lucene.util.Accountable;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * Inserts the terms that only small segments have among the {@link BaseOrdinals}. Building it takes time in proportion
 * to the small segments alone. Immutable.
 */
final class AddedTerms implements Accountable {
    static final AddedTerms NONE = new AddedTerms(List.of(), 0);

    private static final int BYTES_PER_TERM = 80;
    private static final int TERMS_PER_DEADLINE_CHECK = 1024;

    /** With this many blocks for each added term, most blocks have none, and {@link #shift} need not search. */
    private static final int BLOCKS_PER_TERM = 16;

    private final BytesRef[] terms;

    /** For each added term, how many terms of the base are lower. */
    private final int[] insertionPoints;

    /** For each block of base ordinals, how many added terms are inserted in earlier blocks. */
    private final int[] blockStarts;

    private final int blockBits;
    private final Map<Object, int[]> ordinalsBySegment = new HashMap<>();
    private final long bytes;

    /** A term of a small segment that the base lacks. */
    private record NewTerm(int insertionPoint, BytesRef term, Object segmentId, int segmentOrd)
            implements Comparable<NewTerm> {
        @Override
        public int compareTo(NewTerm other) {
            int order = Integer.compare(insertionPoint, other.insertionPoint);
            return order != 0 ? order : term.compareTo(other.term);
        }
    }

    /** Where the terms of one small segment fall in the base. Immutable. */
    static final class Positions implements Accountable {
        private final Object segmentId;
        private final int[] baseOrds;
        private final List<NewTerm> newTerms = new ArrayList<>();
        private long bytes;

        Positions(Object segmentId, SortedSetDocValues segment, BaseOrdinals.Reader base, ArrayAllocator memory)
                throws IOException {
            this.segmentId = segmentId;
            baseOrds = memory.ints(Math.toIntExact(segment.getValueCount()));
            bytes = (long) Integer.BYTES * baseOrds.length;
            for (int ord = 0; ord < baseOrds.length; ord++) {
                if (ord % TERMS_PER_DEADLINE_CHECK == 0) {
                    memory.checkDeadline();
                }
                BytesRef term = segment.lookupOrd(ord);
                baseOrds[ord] = base.find(term);
                if (baseOrds[ord] < 0) {
                    memory.charge(BYTES_PER_TERM + term.length);
                    bytes += BYTES_PER_TERM + term.length;
                    newTerms.add(new NewTerm(-baseOrds[ord] - 1, BytesRef.deepCopyOf(term), segmentId, ord));
                }
            }
        }

        @Override
        public long ramBytesUsed() {
            return bytes;
        }
    }

    AddedTerms(List<Positions> segments, int baseSize) {
        List<NewTerm> all = new ArrayList<>();
        for (Positions segment : segments) {
            ordinalsBySegment.put(segment.segmentId, new int[segment.baseOrds.length]);
            all.addAll(segment.newTerms);
        }
        // Each segment's terms are in order already, so this only merges them.
        Collections.sort(all);
        List<NewTerm> distinct = new ArrayList<>();
        for (NewTerm term : all) {
            if (distinct.isEmpty() || distinct.getLast().compareTo(term) != 0) {
                distinct.add(term);
            }
            Objects.requireNonNull(ordinalsOf(term.segmentId()))[term.segmentOrd()] =
                    term.insertionPoint() + distinct.size() - 1;
        }
        terms = distinct.stream().map(NewTerm::term).toArray(BytesRef[]::new);
        insertionPoints = distinct.stream().mapToInt(NewTerm::insertionPoint).toArray();

        long blockSize = baseSize / (1L + (long) BLOCKS_PER_TERM * terms.length);
        blockBits = Math.min(Long.SIZE - Long.numberOfLeadingZeros(blockSize), Integer.SIZE - 1);
        blockStarts = new int[(baseSize >>> blockBits) + 2];
        for (int point : insertionPoints) {
            blockStarts[(point >>> blockBits) + 1]++;
        }
        for (int block = 1; block < blockStarts.length; block++) {
            blockStarts[block] += blockStarts[block - 1];
        }

        for (Positions segment : segments) {
            int[] ordinals = Objects.requireNonNull(ordinalsOf(segment.segmentId));
            for (int ord = 0; ord < ordinals.length; ord++) {
                if (segment.baseOrds[ord] >= 0) {
                    ordinals[ord] = shift(segment.baseOrds[ord]);
                }
            }
        }
        bytes = (long) Integer.BYTES * blockStarts.length
                + segments.stream().mapToLong(Positions::ramBytesUsed).sum();
    }

    int size() {
        return terms.length;
    }

    BytesRef term(int index) {
        return terms[index];
    }

    /** Returns the global ordinal of each term of a small segment, or null for a segment of the base. */
    int @Nullable [] ordinalsOf(Object segmentId) {
        return ordinalsBySegment.get(segmentId);
    }

    /** Returns the global ordinal of a term of the base. */
    int shift(int baseOrd) {
        int block = baseOrd >>> blockBits;
        int low = blockStarts[block];
        int high = blockStarts[block + 1];
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (insertionPoints[middle] <= baseOrd) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return baseOrd + low;
    }

    /** Returns the base's ordinal for a global ordinal, or {@code -index - 1} if it is that of an added term. */
    int unshift(int globalOrd) {
        int low = 0;
        int high = terms.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            int added = insertionPoints[middle] + middle;
            if (added == globalOrd) {
                return -middle - 1;
            } else if (added < globalOrd) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return globalOrd - low;
    }

    /** Returns the index of an added term, or if it is absent, {@code -insertionPoint - 1}. */
    int find(BytesRef term) {
        return Arrays.binarySearch(terms, term);
    }

    @Override
    public long ramBytesUsed() {
        return bytes;
    }
}
