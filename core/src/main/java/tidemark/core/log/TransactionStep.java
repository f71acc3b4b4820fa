package tidemark.core.log;

import org.jspecify.annotations.Nullable;
import tidemark.core.keys.DocumentCommand;
import tidemark.core.keys.KeyVerb;
import tidemark.core.write.WriteCondition;

/** One step of a transaction, on one document. It sees the effects of the steps before it. */
public sealed interface TransactionStep {

    DocumentKey key();

    default boolean mayWrite() {
        return this instanceof Write
                || (this instanceof Redis redis && redis.command().verb().access() == KeyVerb.Access.WRITE);
    }

    record Write(Operation operation) implements TransactionStep {
        @Override
        public DocumentKey key() {
            return operation.key();
        }
    }

    /**
     * Checks a condition as a write would, and returns the document. The source is empty unless {@code returnSource} is
     * set.
     */
    record Read(DocumentKey key, WriteCondition condition, boolean mustExist, boolean returnSource)
            implements TransactionStep {}

    /** Starts a watch: returns the sequence number that the shard's next write will get. */
    record Mark(DocumentKey key) implements TransactionStep {}

    /** Fails if the document has been written, or may have been, since a {@link Mark} gave this number. */
    record Unchanged(DocumentKey key, long seqNo) implements TransactionStep {}

    /** A Redis command. If it fails, the error is its reply and the transaction continues. */
    record Redis(
            DocumentKey key,
            long definitionVersion,
            @Nullable String routing,
            DocumentCommand command) implements TransactionStep {}
}
