package tidemark.search.aggregation.tree;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.function.LongConsumer;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Allocates and grows the arrays of aggregators, charging the search's memory budget first. It also checks the search's
 * deadline, because aggregators keep working and allocating after the last document is collected. One thread uses it.
 */
public final class ArrayAllocator {
    /** A check reads the clock, which takes longer than making a bucket's key. */
    private static final long BYTES_PER_DEADLINE_CHECK = 4 << 10;

    private final LongConsumer budget;
    private final Runnable deadline;
    private long uncheckedBytes;

    /**
     * Creates an allocator. {@code budget} is called with each number of bytes to charge, and must throw if they are
     * not available. {@code deadline} must throw if the search has to stop.
     */
    public ArrayAllocator(LongConsumer budget, Runnable deadline) {
        this.deadline = deadline;
        this.budget = budget;
    }

    /** Creates an allocator for work that has no deadline. */
    public ArrayAllocator(LongConsumer budget) {
        this(budget, () -> {});
    }

    public void charge(long bytes) {
        uncheckedBytes += bytes;
        if (uncheckedBytes >= BYTES_PER_DEADLINE_CHECK) {
            checkDeadline();
        }
        budget.accept(bytes);
    }

    /** Throws if the search must stop. */
    public void checkDeadline() {
        uncheckedBytes = 0;
        deadline.run();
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
