package tidemark.topology.machine;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.DocumentState;
import tidemark.core.write.Revision;
import tidemark.core.write.WriteCondition;
import tidemark.topology.state.DeletedVersions;

/**
 * Checks a write's condition, such as {@code if_seq_no}, against the stored document. The messages are Elasticsearch's,
 * because clients match on them.
 */
final class WriteConditionCheck {

    private WriteConditionCheck() {}

    /** Returns the reason why the write conflicts, or empty if its condition holds. */
    static Optional<String> conflict(WriteCondition expected, @Nullable DocumentState current) {
        Revision live = current instanceof DocumentState.Live ? current.revision() : null;
        return Optional.ofNullable(
                switch (expected) {
                    case WriteCondition.None() -> null;
                    case WriteCondition.Absent() ->
                        live == null ? null : "document already exists (current version [" + live.version() + "])";
                    case WriteCondition.SeqNo seen -> conflict(seen, live);
                    case WriteCondition.Version seen -> conflict(seen, live);
                    // A tombstone counts here: it is what keeps a late, older write from reviving the document.
                    case WriteCondition.External given ->
                        current == null || (current instanceof DocumentState.Tombstone gone && gone.isExpired())
                                ? null
                                : conflict(given, current.revision().version());
                });
    }

    /**
     * Returns a failure if the expected version may belong to an earlier, deleted document with the same id. It is not
     * reported as a conflict, because a retry would not help.
     */
    static Optional<Failure> ambiguity(WriteCondition expected, DocumentKey key, DocumentAccess documents) {
        if (!(expected instanceof WriteCondition.Version(long version) && documents.mayRepeat(key, version))) {
            return Optional.empty();
        }
        return Optional.of(ErrorType.ILLEGAL_ARGUMENT.failure("[" + key.id() + "]: version [" + version
                + "] may be that of an earlier document with this id, since the shard has had more than "
                + DeletedVersions.MAX_IDS + " ids deleted: use [if_seq_no] and [if_primary_term]"));
    }

    private static @Nullable String conflict(WriteCondition.SeqNo seen, @Nullable Revision live) {
        if (live != null && live.seqNo() == seen.seqNo() && live.primaryTerm() == seen.primaryTerm()) {
            return null;
        }
        return "required seqNo [" + seen.seqNo() + "], primary term [" + seen.primaryTerm() + "]. "
                + (live == null
                        ? "but no document was found"
                        : "current document has seqNo [" + live.seqNo() + "] and primary term [" + live.primaryTerm()
                                + "]");
    }

    private static @Nullable String conflict(WriteCondition.Version seen, @Nullable Revision live) {
        if (live == null) {
            return "document does not exist (expected version [" + seen.version() + "])";
        }
        return live.version() == seen.version()
                ? null
                : "current version [" + live.version() + "] is different than the one provided [" + seen.version()
                        + "]";
    }

    private static @Nullable String conflict(WriteCondition.External given, long current) {
        if (given.version() > current || (given.allowEqual() && given.version() == current)) {
            return null;
        }
        return "current version [" + current + "] is higher " + (given.allowEqual() ? "than" : "or equal to")
                + " the one provided [" + given.version() + "]";
    }
}
