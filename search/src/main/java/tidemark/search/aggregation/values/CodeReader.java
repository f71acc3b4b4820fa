package tidemark.search.aggregation.values;

import java.io.IOException;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import org.apache.lucene.util.ArrayUtil;

/** Reads the codes of the documents of one segment. Documents are asked for in order, and may be asked for again. */
public abstract class CodeReader {
    protected long[] codes = new long[1];

    /** Moves to a document and tells how many codes it has. They ascend, and may repeat. */
    public abstract int read(int doc) throws IOException;

    public final long code(int position) {
        return codes[position];
    }

    /** The position of the lowest of the document's {@code count} codes that is not below the given one. */
    public final int firstAtOrAbove(long code, int count) {
        int found = Arrays.binarySearch(codes, 0, count, code);
        return found >= 0 ? found : -found - 1;
    }

    /** A reader for documents that have no values. */
    public static CodeReader empty() {
        return new CodeReader() {
            @Override
            public int read(int doc) {
                return 0;
            }
        };
    }

    /** Changes each code in a way that must keep their order. */
    public CodeReader map(LongUnaryOperator change) {
        CodeReader source = this;
        return new CodeReader() {
            @Override
            public int read(int doc) throws IOException {
                int count = source.read(doc);
                codes = ArrayUtil.growNoCopy(codes, count);
                for (int i = 0; i < count; i++) {
                    codes[i] = change.applyAsLong(source.codes[i]);
                }
                return count;
            }
        };
    }

    public final CodeReader filter(CodeTest test) {
        CodeReader source = this;
        return new CodeReader() {
            @Override
            public int read(int doc) throws IOException {
                int count = source.read(doc);
                codes = ArrayUtil.growNoCopy(codes, count);
                int kept = 0;
                for (int i = 0; i < count; i++) {
                    if (test.accepts(source.codes[i])) {
                        codes[kept++] = source.codes[i];
                    }
                }
                return kept;
            }
        };
    }

    /** Gives this code to the documents that have none. */
    public final CodeReader orElse(long fallback) {
        CodeReader source = this;
        return new CodeReader() {
            @Override
            public int read(int doc) throws IOException {
                int count = source.read(doc);
                codes = source.codes;
                if (count == 0) {
                    codes[0] = fallback;
                    return 1;
                }
                return count;
            }
        };
    }

    @FunctionalInterface
    public interface CodeTest {
        boolean accepts(long code) throws IOException;
    }
}
