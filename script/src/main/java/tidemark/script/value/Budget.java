package tidemark.script.value;

import org.jspecify.annotations.Nullable;

/**
 * What one run of a script may still spend. It counts work, not time, so that a replay stops at the same place.
 * Memory is counted as it is allocated and never given back.
 */
public final class Budget {
    private static final long MAX_STEPS = 5_000_000;
    private static final long MAX_BYTES = 64L << 20;

    /** What any value is taken to occupy, besides its characters or elements. */
    static final int VALUE_BYTES = 24;

    private static final int ENTRY_BYTES = 64;
    private static final int SCANNED_PER_STEP = 32;

    private long steps;
    private long bytes;
    private boolean keysMayCollide;

    /** The work done so far. Filling memory takes time too, however few steps ask for it. */
    public long stepsTaken() {
        return steps + Math.min(bytes, MAX_BYTES) / SCANNED_PER_STEP;
    }

    public void step() {
        steps(1);
    }

    public void steps(long count) {
        steps += count;
        if (steps > MAX_STEPS) {
            throw Fault.of("painless_error", "the script exceeded its budget of " + MAX_STEPS + " steps");
        }
    }

    /** Charges for reading characters or shifting elements, which is much cheaper than a step each. */
    public void scan(long count) {
        steps(count / SCANNED_PER_STEP);
    }

    public void characters(long count) {
        allocate(VALUE_BYTES + count * Character.BYTES);
    }

    /** Charges for places in a list. */
    public void elements(long count) {
        allocate(count * VALUE_BYTES);
    }

    /** Charges for places in a map or a set, or for empty containers. */
    public void entries(long count) {
        allocate(count * ENTRY_BYTES);
    }

    /**
     * Charges for a hash lookup. A hash table keeps colliding keys of one class in a tree, but must search through
     * those of another, and only strings, longs and doubles can collide in numbers.
     */
    void lookup(@Nullable Object key, int tableSize) {
        keysMayCollide |= key instanceof Long || key instanceof Double;
        scan((key instanceof String text ? text.length() : 0L) + (keysMayCollide ? tableSize : 0));
    }

    void allocate(long count) {
        bytes += count;
        if (bytes > MAX_BYTES) {
            throw Fault.of("painless_error", "the script exceeded its budget of " + (MAX_BYTES >> 20) + "mb of memory");
        }
    }
}
