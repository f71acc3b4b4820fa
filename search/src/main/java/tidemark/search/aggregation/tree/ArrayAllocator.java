package tidemark.search.aggregation.tree;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.function.LongConsumer;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;

/** Allocates and grows the arrays of aggregators, charging the search's memory budget first. */
public final class ArrayAllocator {
    private final LongConsumer budget;

    /**
     * Creates an allocator. {@code budget} is called with each number of bytes to charge, and must throw if they are
     * not available.
     */
    public ArrayAllocator(LongConsumer budget) {
        this.budget = budget;
    }

    public void charge(long bytes) {
        budget.accept(bytes);
    }

    /** Throws if the search must stop, which its budget checks with every charge. */
    public void checkDeadline() {
        charge(0);
    }

    public int[] ints(int length) {
        charge((long) length * Integer.BYTES);
        return new int[length];
    }

    public long[] longs(int length) {
        charge((long) length * Long.BYTES);
        return new long[length];
    }

    public FixedBitSet bits(int length) {
        charge(length / Byte.SIZE);
        return new FixedBitSet(length);
    }

    /** Returns the array itself if it has the given index, and otherwise a longer copy. */
    public int[] ensureIndex(int[] array, int position) {
        return position < array.length ? array : Arrays.copyOf(array, grown(array.length, position, Integer.BYTES));
    }

    public long[] ensureIndex(long[] array, int position) {
        return position < array.length ? array : Arrays.copyOf(array, grown(array.length, position, Long.BYTES));
    }

    public double[] ensureIndex(double[] array, int position) {
        return position < array.length ? array : Arrays.copyOf(array, grown(array.length, position, Double.BYTES));
    }

    public <T> @Nullable T[] ensureIndex(@Nullable T[] array, int position) {
        return position < array.length ? array : Arrays.copyOf(array, grown(array.length, position, Long.BYTES));
    }

    private int grown(int length, int position, int width) {
        int longer = Ints.saturatedCast(Math.max(position + 8L, length + length / 2L));
        // Charge twice the growth, because the old and the new array exist at the same time.
        charge(2L * (longer - length) * width);
        return longer;
    }
}
