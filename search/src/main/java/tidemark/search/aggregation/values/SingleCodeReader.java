package tidemark.search.aggregation.values;

import java.io.IOException;
import java.util.function.LongUnaryOperator;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.index.SortedDocValues;
import org.apache.lucene.util.ArrayUtil;
import tidemark.search.aggregation.tree.SegmentMapping;

/** A reader for a segment in which no document has more than one value, so that documents can be read in batches. */
public abstract class SingleCodeReader extends CodeReader {

    /** Reads the codes of those documents that have one, and returns how many it read. */
    public final int readAll(int[] docs, int count) throws IOException {
        codes = ArrayUtil.growNoCopy(codes, count);
        return readAll(docs, count, codes);
    }

    abstract int readAll(int[] docs, int count, long[] into) throws IOException;

    static SingleCodeReader ofNumbers(NumericDocValues values) {
        return new Stored() {
            @Override
            boolean load(int doc, long[] into, int position) throws IOException {
                boolean exists = values.advanceExact(doc);
                into[position] = exists ? values.longValue() : 0;
                return exists;
            }
        };
    }

    static SingleCodeReader ofOrdinals(SortedDocValues values, SegmentMapping shardWide) {
        return new Stored() {
            @Override
            boolean load(int doc, long[] into, int position) throws IOException {
                boolean exists = values.advanceExact(doc);
                into[position] = exists ? shardWide.globalOrd(values.ordValue()) : 0;
                return exists;
            }
        };
    }

    @Override
    public final SingleCodeReader map(LongUnaryOperator change) {
        SingleCodeReader source = this;
        return new SingleCodeReader() {
            @Override
            public int read(int doc) throws IOException {
                return changed(source.codes, source.read(doc), codes);
            }

            @Override
            int readAll(int[] docs, int count, long[] into) throws IOException {
                return changed(into, source.readAll(docs, count, into), into);
            }

            private int changed(long[] from, int count, long[] into) {
                for (int i = 0; i < count; i++) {
                    into[i] = change.applyAsLong(from[i]);
                }
                return count;
            }
        };
    }

    private abstract static class Stored extends SingleCodeReader {
        /** Loads the document's code into the array, and returns whether the document has one. */
        abstract boolean load(int doc, long[] into, int position) throws IOException;

        @Override
        public final int read(int doc) throws IOException {
            return load(doc, codes, 0) ? 1 : 0;
        }

        @Override
        final int readAll(int[] docs, int count, long[] into) throws IOException {
            int found = 0;
            for (int i = 0; i < count; i++) {
                found += load(docs[i], into, found) ? 1 : 0;
            }
            return found;
        }
    }
}
