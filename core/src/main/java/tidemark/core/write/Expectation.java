package tidemark.core.write;

/** What must be true of a document for a write to go ahead. */
public sealed interface Expectation {
    Expectation NONE = new None();
    Expectation ABSENT = new Absent();

    record None() implements Expectation {}

    /** {@code op_type=create}. */
    record Absent() implements Expectation {}

    /** {@code if_seq_no} with {@code if_primary_term}. */
    record SeqNo(long seqNo, long primaryTerm) implements Expectation {}

    /** {@code version=N} alone: a compare-and-set. */
    record Version(long version) implements Expectation {}

    /** {@code version_type=external} and {@code external_gte}: the writer numbers the versions. */
    record External(long version, boolean allowEqual) implements Expectation {}
}
