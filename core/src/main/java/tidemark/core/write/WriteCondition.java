package tidemark.core.write;

/** What must be true of a document for a write to go ahead. */
public sealed interface WriteCondition {
    WriteCondition NONE = new None();
    WriteCondition ABSENT = new Absent();

    record None() implements WriteCondition {}

    /** {@code op_type=create}. */
    record Absent() implements WriteCondition {}

    /** {@code if_seq_no} with {@code if_primary_term}. */
    record SeqNo(long seqNo, long primaryTerm) implements WriteCondition {}

    /** {@code version=N} alone: a compare-and-set. */
    record Version(long version) implements WriteCondition {}

    /** {@code version_type=external} and {@code external_gte}: the writer numbers the versions. */
    record External(long version, boolean allowEqual) implements WriteCondition {}
}
