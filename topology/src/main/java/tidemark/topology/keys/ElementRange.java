package tidemark.topology.keys;

/** The indices or ranks from one up to, but not including, another. */
record ElementRange(long from, long to) {
    static final ElementRange EMPTY = new ElementRange(0, 0);

    static ElementRange of(long from, long to) {
        return from < to ? new ElementRange(from, to) : EMPTY;
    }

    /** As Redis has them: both ends included, and negative ones counted from the end. */
    static ElementRange ofIndices(long start, long stop, long size) {
        return of(start < 0 ? Math.max(0, start + size) : start, Math.min(stop < 0 ? stop + size : stop, size - 1) + 1);
    }

    long length() {
        return to - from;
    }

    /** The same places, counted from the other end. */
    ElementRange mirrored(long size) {
        return of(size - to, size - from);
    }

    /** As LIMIT has it: a negative offset leaves nothing, and a negative count is no limit. */
    ElementRange limited(long offset, long count) {
        if (offset < 0 || offset >= length()) {
            return EMPTY;
        }
        return of(from + offset, count < 0 ? to : from + offset + Math.min(count, length() - offset));
    }
}
