package tidemark.topology.keys;

/** A range of list indices, string offsets or ranks. {@code from} is inclusive and {@code to} is exclusive. */
record ElementRange(long from, long to) {
    static final ElementRange EMPTY = new ElementRange(0, 0);

    static ElementRange of(long from, long to) {
        return from < to ? new ElementRange(from, to) : EMPTY;
    }

    /** Converts Redis's indices, which include both ends and count from the end when negative. */
    static ElementRange ofIndices(long start, long stop, long size) {
        return of(start < 0 ? Math.max(0, start + size) : start, Math.min(stop < 0 ? stop + size : stop, size - 1) + 1);
    }

    long length() {
        return to - from;
    }

    /** Returns the same elements, counted from the other end. */
    ElementRange mirrored(long size) {
        return of(size - to, size - from);
    }

    /** Applies a LIMIT option. A negative offset leaves nothing, and a negative count means no limit. */
    ElementRange limited(long offset, long count) {
        if (offset < 0 || offset >= length()) {
            return EMPTY;
        }
        return of(from + offset, count < 0 ? to : from + offset + Math.min(count, length() - offset));
    }
}
