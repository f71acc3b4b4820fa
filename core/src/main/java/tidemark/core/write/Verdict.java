package tidemark.core.write;

import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.json.Source;

/** The processor's answer to one operation. It never waits: it gives an outcome, or says what to do before a retry. */
public sealed interface Verdict
        permits WriteOutcome, Verdict.NeedsDefinition, Verdict.NeedsFields, Verdict.Deferred, Verdict.Locked {

    /** The shard has not yet been told of the version of the index that the operation names. */
    record NeedsDefinition() implements Verdict {}

    /** The resulting document has fields that dynamic mapping must add first. */
    record NeedsFields(Source document) implements Verdict {}

    /** Not tried: an earlier operation on this document must be retried first, or the command has done enough work. */
    record Deferred() implements Verdict {}

    /** Not tried: a transaction holds the document. */
    record Locked() implements Verdict {

        /** What a client is told that could wait no longer. */
        public static Failure timedOut() {
            return ErrorType.ES_REJECTED_EXECUTION.failure(
                    "timed out waiting for a transaction to release a document; nothing was applied");
        }
    }
}
