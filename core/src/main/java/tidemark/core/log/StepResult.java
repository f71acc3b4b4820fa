package tidemark.core.log;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tidemark.core.json.Source;
import tidemark.core.keys.Reply;
import tidemark.core.write.Outcome;
import tidemark.core.write.Revision;
import tidemark.core.write.StoredDocument;

/** What a step that did not fail came to. */
public sealed interface StepResult {

    record Written(Outcome.Done done) implements StepResult {}

    record Replied(Reply reply) implements StepResult {}

    record Found(@Nullable StoredDocument document) implements StepResult {}

    /** About the bytes of documents that it carries. */
    default long weight() {
        return switch (this) {
            case Written(Outcome.Done done) ->
                done.source() == null ? 0 : done.source().size();
            case Found(StoredDocument document) ->
                document == null ? 0 : document.source().size();
            case Replied(Reply reply) -> Reply.weight(reply);
        };
    }

    /** This result with the sequence number that its write was given at the commit. */
    default StepResult stamped(List<Stamp> stamps) {
        return switch (this) {
            case Replied replied -> this;
            case Written(Outcome.Done(Outcome.Result result, Revision revision, Source source)) ->
                revision == null
                        ? this
                        : new Written(new Outcome.Done(result, Stamp.resolve(revision, stamps), source));
            case Found(StoredDocument document) ->
                document == null
                        ? this
                        : new Found(new StoredDocument(
                                Stamp.resolve(document.revision(), stamps), document.routing(), document.source()));
        };
    }
}
