package tidemark.server.faults;

/**
 * One request in the history of one document or key. Its state is a value that no other write uses, or {@link #ABSENT}.
 *
 * @param end {@link #NEVER} if the outcome is unknown, so that it may take effect at any later time, or not at all
 */
record HistoryOperation(Step step, long start, long end, String note) {
    static final long ABSENT = 0;
    static final long NEVER = Long.MAX_VALUE;

    sealed interface Step {
        /** A get, a search or a count that found this state. */
        record Saw(long value) implements Step {}

        /** A create, compare-and-set or delete that was applied. */
        record Swapped(long expected, long next) implements Step {}

        /** A SET or DEL that was applied, whatever the state had been. */
        record Wrote(long next) implements Step {}

        /** A conditional write that was answered with a conflict, or a count that found some other state. */
        record Conflicted(long expected) implements Step {}
    }

    boolean isCertain() {
        return end != NEVER;
    }
}
