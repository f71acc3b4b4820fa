package tidemark.search.aggregation.values;

import java.io.IOException;
import java.util.function.LongUnaryOperator;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.FixedBitSet;

/** Corrects counts that come from a segment's index, which still holds the deleted documents. */
final class DeletedDocs {
    private static final int WINDOW = 4096;

    /** With more than one deleted document in so many, counting the live ones is as fast. */
    private static final int FEW = 4;

    private DeletedDocs() {}

    static boolean areFew(LeafReader segment) {
        return segment.numDeletedDocs() <= segment.maxDoc() / FEW;
    }

    static void subtract(LeafReader segment, CodeReader reader, LongUnaryOperator rounding, ColumnIndex.Counts counts)
            throws IOException {
        Bits live = segment.getLiveDocs();
        for (int start = 0; live != null && start < segment.maxDoc(); start += WINDOW) {
            FixedBitSet window = new FixedBitSet(Math.min(WINDOW, segment.maxDoc() - start));
            window.set(0, window.length());
            live.applyMask(window, start);
            window.flip(0, window.length());
            window.forEach(0, window.length(), start, doc -> {
                int count = reader.read(doc);
                for (int i = 0; i < count; i++) {
                    counts.add(rounding.applyAsLong(reader.code(i)), -1);
                }
            });
        }
    }
}
