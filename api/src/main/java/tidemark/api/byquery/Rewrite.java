package tidemark.api.byquery;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tidemark.api.write.WriteRequest;
import tidemark.core.script.ScriptContext;
import tidemark.core.write.Action;
import tidemark.core.write.Expectation;

/** What a job does with each document that it finds. */
public sealed interface Rewrite permits Rewrite.Delete, Rewrite.Update, Copy {

    /** The write to make, or none if a script chose to do nothing. */
    Optional<WriteRequest> of(Found document);

    record Delete() implements Rewrite {
        @Override
        public Optional<WriteRequest> of(Found document) {
            return inPlace(document, new Action.Delete());
        }
    }

    /** Without a script it writes each document again, so that fields mapped since are indexed. */
    record Update(@Nullable JobScript script) implements Rewrite {
        @Override
        public Optional<WriteRequest> of(Found document) {
            if (script == null) {
                return inPlace(document, new Action.Put(document.source()));
            }
            ScriptContext context = script.runOn(document);
            return switch (context.decision(ScriptContext.IDENTITY)) {
                case WRITE -> inPlace(document, new Action.Put(context.source()));
                case DELETE -> inPlace(document, new Action.Delete());
                case NOOP -> Optional.empty();
            };
        }
    }

    /** A document that has changed since the search may no longer match, so the write is conditional. */
    private static Optional<WriteRequest> inPlace(Found document, Action action) {
        Expectation unchanged = new Expectation.SeqNo(
                document.revision().seqNo(), document.revision().primaryTerm());
        return Optional.of(
                new WriteRequest(document.index(), document.id(), document.routing(), action, unchanged, false));
    }
}
