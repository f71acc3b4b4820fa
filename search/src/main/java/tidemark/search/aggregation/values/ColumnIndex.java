package tidemark.search.aggregation.values;

import java.io.IOException;
import java.util.OptionalLong;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;
import org.apache.lucene.index.LeafReaderContext;

/**
 * Answers questions about all live documents of a segment without reading each one's values. A method declines, and has
 * no effect, where it cannot answer or would be no faster.
 */
public interface ColumnIndex {
    ColumnIndex NONE = new ColumnIndex() {};

    /** Adds up documents by code. A code may come many times, and a negative number takes deleted documents back. */
    @FunctionalInterface
    interface Counts {
        void add(long code, int documents);
    }

    /**
     * Counts the documents by their rounded codes, and returns whether it did.
     *
     * @param rounding must preserve the order of codes, and may give several the same result only if they are numbers
     */
    default boolean count(LeafReaderContext leaf, LongUnaryOperator rounding, Counts counts) throws IOException {
        return false;
    }

    /** Visits each code at least once, and returns whether it did. */
    default boolean forEachCode(LeafReaderContext leaf, LongConsumer visitor) throws IOException {
        return false;
    }

    /** Returns the highest or the lowest code. */
    default OptionalLong extreme(LeafReaderContext leaf, boolean highest) throws IOException {
        return OptionalLong.empty();
    }

    /** Returns an index that counts transformed codes, and finds their extremes. The function must keep their order. */
    default ColumnIndex map(LongUnaryOperator change) {
        ColumnIndex source = this;
        return new ColumnIndex() {
            @Override
            public boolean count(LeafReaderContext leaf, LongUnaryOperator rounding, Counts counts) throws IOException {
                return source.count(leaf, change.andThen(rounding), counts);
            }

            @Override
            public OptionalLong extreme(LeafReaderContext leaf, boolean highest) throws IOException {
                return source.extreme(leaf, highest).stream().map(change).findAny();
            }
        };
    }
}
