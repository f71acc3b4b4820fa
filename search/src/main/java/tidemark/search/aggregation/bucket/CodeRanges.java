package tidemark.search.aggregation.bucket;

import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.lucene.util.ArrayUtil;
import tidemark.search.aggregation.values.CodeReader;

/** Finds the ranges that contain a document's value codes, skipping the ranges that lie wholly below or above them. */
final class CodeRanges {
    /** The upper end of an unbounded range, which includes even the highest code. */
    static final long ENDLESS = Long.MAX_VALUE;

    /** The codes from {@code lowest} (inclusive) to {@code beyond} (exclusive). */
    record Span(int position, long lowest, long beyond) {
        boolean endsAbove(long code) {
            return code < beyond || beyond == ENDLESS;
        }
    }

    private final Span[] byLowest;

    /** For each span, the span with the highest upper end among it and its predecessors. */
    private final Span[] furthest;

    CodeRanges(List<Span> spans) {
        byLowest = spans.stream().sorted(Comparator.comparingLong(Span::lowest)).toArray(Span[]::new);
        furthest = byLowest.clone();
        for (int i = 1; i < furthest.length; i++) {
            if (furthest[i - 1].beyond() > furthest[i].beyond()) {
                furthest[i] = furthest[i - 1];
            }
        }
    }

    /** Returns a reader that gives, for each document, the positions of the ranges that contain any of its values. */
    CodeReader holding(CodeReader values) {
        return new CodeReader() {
            @Override
            public int read(int doc) throws IOException {
                int count = values.read(doc);
                if (count == 0) {
                    return 0;
                }
                long highest = values.code(count - 1);
                int held = 0;
                for (int i = firstEndingAbove(values.code(0));
                        i < byLowest.length && byLowest[i].lowest() <= highest;
                        i++) {
                    if (byLowest[i].endsAbove(values.code(values.firstAtOrAbove(byLowest[i].lowest(), count)))) {
                        codes = ArrayUtil.grow(codes, held + 1);
                        codes[held++] = byLowest[i].position();
                    }
                }
                Arrays.sort(codes, 0, held);
                return held;
            }
        };
    }

    private int firstEndingAbove(long code) {
        int low = 0;
        int high = furthest.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (furthest[middle].endsAbove(code)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
}
