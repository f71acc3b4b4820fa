package tidemark.search.sort;

import java.io.IOException;
import java.util.List;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongUnaryOperator;
import org.apache.lucene.index.SortedNumericDocValues;
import org.apache.lucene.util.ArrayUtil;

/**
 * Reads the numeric doc values that a document is sorted by, and picks one according to the sort mode. It serves one
 * segment.
 */
final class NumericSortValues {
    private final SortedNumericDocValues values;
    private final SortValueDocs valueDocs;
    private long[] codes = new long[1];
    private double[] reals = new double[1];
    private int count;

    NumericSortValues(SortedNumericDocValues values, SortValueDocs valueDocs) {
        this.values = values;
        this.valueDocs = valueDocs;
    }

    long whole(int doc, SortMode mode, LongUnaryOperator decode, long missing) throws IOException {
        gather(doc);
        for (int i = 0; i < count; i++) {
            codes[i] = decode.applyAsLong(codes[i]);
        }
        return count == 0 ? missing : mode.pick(codes, count);
    }

    /**
     * Returns a document's sort value as a double.
     *
     * @param decoders the functions that each turn every code into a candidate value
     */
    double real(int doc, SortMode mode, List<LongToDoubleFunction> decoders, double missing) throws IOException {
        gather(doc);
        reals = ArrayUtil.grow(reals, count * decoders.size());
        int size = 0;
        for (LongToDoubleFunction decoder : decoders) {
            for (int i = 0; i < count; i++) {
                reals[size++] = decoder.applyAsDouble(codes[i]);
            }
        }
        return size == 0 ? missing : mode.pick(reals, size);
    }

    private void gather(int doc) throws IOException {
        count = 0;
        valueDocs.forEach(doc, valueDoc -> {
            for (int left = values.advanceExact(valueDoc) ? values.docValueCount() : 0; left > 0; left--) {
                codes = ArrayUtil.grow(codes, count + 1);
                codes[count++] = values.nextValue();
            }
        });
    }
}
