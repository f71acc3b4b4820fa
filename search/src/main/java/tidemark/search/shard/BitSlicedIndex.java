package tidemark.search.shard;

import java.io.IOException;
import org.apache.lucene.index.PointValues;
import org.apache.lucene.index.SortedNumericDocValues;
import org.apache.lucene.util.Accountable;
import org.apache.lucene.util.FixedBitSet;
import tidemark.search.context.PointCodes;

/**
 * Finds the documents of a segment whose number lies in a wide range, many times faster than the points index does.
 * Immutable.
 *
 * <p>The documents are sorted by value and cut into up to about four thousand bins of equal size. Each bit of the bin numbers is
 * kept as one bit set, called a slice, so a few operations on words compare the bins of 64 documents with a bound. Only
 * the documents in the two bins at the ends of a range need their doc values read.
 */
final class BitSlicedIndex implements Accountable {
    private static final int SLICES = 12;

    /** Bin 0 holds the documents without a value, and the number after the last bin must fit the slices too. */
    private static final int MAX_BINS = (1 << SLICES) - 2;

    private static final int MIN_BIN_SIZE = 8;

    /** A chunk of every slice fits the processor's first cache. */
    private static final int CHUNK_WORDS = 256;

    private final int maxDoc;
    private final int binSize;
    private final int bins;

    /** The words of the slices, indexed by chunk, then by slice. */
    private final long[][][] chunks;

    private final long[] binMin;
    private final long[] binMax;

    /** Builds the index from one-dimensional points of 4 or 8 bytes. No document may have more than one. */
    BitSlicedIndex(PointValues points, int maxDoc) throws IOException {
        this.maxDoc = maxDoc;
        this.binSize = Math.max(MIN_BIN_SIZE, Math.ceilDiv(points.getDocCount(), MAX_BINS));
        this.bins = Math.ceilDiv(points.getDocCount(), binSize);
        this.chunks = new long[Math.ceilDiv(maxDoc, CHUNK_WORDS * Long.SIZE)][SLICES][CHUNK_WORDS];
        this.binMin = new long[bins + 1];
        this.binMax = new long[bins + 1];
        points.getPointTree().visitDocValues(new Binning());
    }

    static long bytesFor(int maxDoc) {
        return ((long) maxDoc + CHUNK_WORDS * Long.SIZE) * SLICES / Byte.SIZE
                + 2L * Long.BYTES * Math.min(MAX_BINS, maxDoc / MIN_BIN_SIZE);
    }

    @Override
    public long ramBytesUsed() {
        return bytesFor(maxDoc);
    }

    /** Returns an upper bound on the number of documents in a range, which is at most two bins too high. */
    long estimate(long lowest, long highest) {
        return Math.clamp((long) binSize * (lastBin(highest) - firstBin(lowest) + 1), 0, maxDoc);
    }

    /** Returns the documents in a range, including both ends. {@code values} are the field's unused doc values. */
    FixedBitSet between(long lowest, long highest, SortedNumericDocValues values) throws IOException {
        FixedBitSet matches = new FixedBitSet(maxDoc);
        int first = firstBin(lowest);
        int last = lastBin(highest);
        if (first > last) {
            return matches;
        }
        int firstInside = binMin[first] < lowest ? first + 1 : first;
        int lastInside = binMax[last] > highest ? last - 1 : last;
        long[] words = matches.getBits();
        long[] possible = new long[CHUNK_WORDS];
        long[] certain = new long[CHUNK_WORDS];
        long[] scratch = new long[CHUNK_WORDS];
        for (int chunk = 0; chunk < chunks.length; chunk++) {
            inBins(chunks[chunk], first, last, possible, scratch);
            inBins(chunks[chunk], firstInside, lastInside, certain, scratch);
            int base = chunk * CHUNK_WORDS;
            int length = Math.min(CHUNK_WORDS, words.length - base);
            System.arraycopy(certain, 0, words, base, length);
            for (int word = 0; word < length; word++) {
                for (long left = possible[word] & ~certain[word]; left != 0; left &= left - 1) {
                    int doc = (base + word) * Long.SIZE + Long.numberOfTrailingZeros(left);
                    if (values.advanceExact(doc)) {
                        long value = values.nextValue();
                        if (value >= lowest && value <= highest) {
                            matches.set(doc);
                        }
                    }
                }
            }
        }
        return matches;
    }

    private static void inBins(long[][] slices, int first, int last, long[] result, long[] scratch) {
        atLeast(slices, first, result);
        atLeast(slices, last + 1, scratch);
        for (int i = 0; i < result.length; i++) {
            result[i] &= ~scratch[i];
        }
    }

    /** Compares from the lowest bit up, so that each higher bit that differs overrules the result so far. */
    private static void atLeast(long[][] slices, int bin, long[] result) {
        int lowestBit = Integer.numberOfTrailingZeros(bin);
        System.arraycopy(slices[lowestBit], 0, result, 0, result.length);
        for (int bit = lowestBit + 1; bit < SLICES; bit++) {
            if ((bin >> bit & 1) == 1) {
                and(result, slices[bit]);
            } else {
                or(result, slices[bit]);
            }
        }
    }

    private static void and(long[] result, long[] slice) {
        for (int i = 0; i < result.length; i++) {
            result[i] &= slice[i];
        }
    }

    private static void or(long[] result, long[] slice) {
        for (int i = 0; i < result.length; i++) {
            result[i] |= slice[i];
        }
    }

    private int firstBin(long lowest) {
        return lowest == Long.MIN_VALUE ? 1 : firstAbove(binMax, lowest - 1);
    }

    private int lastBin(long highest) {
        return firstAbove(binMin, highest) - 1;
    }

    private int firstAbove(long[] bounds, long value) {
        int low = 1;
        int high = bins + 1;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (bounds[middle] > value) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    /** Fills the bins. Lucene stores and visits one-dimensional points in ascending order. */
    private final class Binning implements PointValues.IntersectVisitor {
        private int bin;
        private int room;

        @Override
        public void visit(int doc) {
            throw new IllegalStateException("a point was visited without its value");
        }

        @Override
        public void visit(int doc, byte[] packed) {
            long value = PointCodes.decode(packed);
            if (room == 0) {
                binMin[++bin] = value;
                room = binSize;
            }
            room--;
            binMax[bin] = value;
            int word = doc / Long.SIZE;
            long[][] slices = chunks[word / CHUNK_WORDS];
            for (int bits = bin; bits != 0; bits &= bits - 1) {
                slices[Integer.numberOfTrailingZeros(bits)][word % CHUNK_WORDS] |= 1L << doc;
            }
        }

        @Override
        public PointValues.Relation compare(byte[] min, byte[] max) {
            return PointValues.Relation.CELL_CROSSES_QUERY;
        }
    }
}
