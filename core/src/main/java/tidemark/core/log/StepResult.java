package tidemark.core.log;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tidemark.core.json.Source;
import tidemark.core.keys.RedisReply;
import tidemark.core.write.Revision;
import tidemark.core.write.StoredDocument;
import tidemark.core.write.WriteOutcome;

/** The result of a {@link TransactionStep} that succeeded. */
public sealed interface StepResult {

    record Written(WriteOutcome.Done done) implements StepResult {}

    record Replied(RedisReply reply) implements StepResult {}

    record Found(@Nullable StoredDocument document) implements StepResult {}

    /** Returns the approximate size in bytes of the documents or reply in this result. */
    default long weight() {
        return switch (this) {
            case Written(WriteOutcome.Done done) ->
                done.source() == null ? 0 : done.source().size();
            case Found(StoredDocument document) ->
                document == null ? 0 : document.source().size();
            case Replied(RedisReply reply) -> RedisReply.weight(reply);
        };
    }

    /** Returns this result with its placeholder sequence number replaced by the one that the commit assigned. */
    default StepResult stamped(List<WritePosition> stamps) {
        return switch (this) {
            case Replied replied -> this;
            case Written(WriteOutcome.Done(WriteOutcome.Result result, Revision revision, Source source)) ->
                revision == null
                        ? this
                        : new Written(new WriteOutcome.Done(result, WritePosition.resolve(revision, stamps), source));
            case Found(StoredDocument document) ->
                document == null
                        ? this
                        : new Found(new StoredDocument(
                                WritePosition.resolve(document.revision(), stamps),
                                document.routing(),
                                document.source()));
        };
    }
}
