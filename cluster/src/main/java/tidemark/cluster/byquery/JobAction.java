package tidemark.cluster.byquery;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tidemark.cluster.write.WriteRequest;
import tidemark.core.write.WriteAction;
import tidemark.core.write.WriteCondition;
import tidemark.script.ScriptContext;

/** What a job does with each document that it finds. */
public sealed interface JobAction permits JobAction.Delete, JobAction.Update, Reindex {

    /** Returns the write for this document, or empty if a script chose to do nothing. */
    Optional<WriteRequest> of(JobHit document);

    record Delete() implements JobAction {
        @Override
        public Optional<WriteRequest> of(JobHit document) {
            return inPlace(document, new WriteAction.Delete());
        }
    }

    /**
     * Updates each document. Without a script it writes the document unchanged, so that newly mapped fields are
     * indexed.
     */
    record Update(@Nullable JobScript script) implements JobAction {
        @Override
        public Optional<WriteRequest> of(JobHit document) {
            if (script == null) {
                return inPlace(document, new WriteAction.Put(document.source()));
            }
            ScriptContext context = script.runOn(document);
            return switch (context.decision(ScriptContext.IDENTITY)) {
                case WRITE -> inPlace(document, new WriteAction.Put(context.source()));
                case DELETE -> inPlace(document, new WriteAction.Delete());
                case NOOP -> Optional.empty();
            };
        }
    }

    /** Returns a conditional write, because a document that has changed since the search may no longer match. */
    private static Optional<WriteRequest> inPlace(JobHit document, WriteAction action) {
        WriteCondition unchanged = new WriteCondition.SeqNo(
                document.revision().seqNo(), document.revision().primaryTerm());
        return Optional.of(
                new WriteRequest(document.index(), document.id(), document.routing(), action, unchanged, false));
    }
}
