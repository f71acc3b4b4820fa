package tidemark.core.log;

import org.jspecify.annotations.Nullable;
import tidemark.core.json.Source;
import tidemark.core.write.WriteAction;
import tidemark.core.write.WriteAction.Edit;
import tidemark.core.write.WriteCondition;

/**
 * A write to one document.
 *
 * @param definitionVersion the version of the index metadata that the writer used. A put's source was validated against
 *     it
 */
public record Operation(
        DocumentKey key,
        long definitionVersion,
        @Nullable String routing,
        WriteAction action,
        WriteCondition condition) {

    private static final int FIXED_FIELDS = 64;

    /** Returns the approximate encoded size in bytes. */
    public int weight() {
        return FIXED_FIELDS
                + key.id().length()
                + (routing == null ? 0 : routing.length())
                + switch (action) {
                    case WriteAction.Put(Source source) -> source.size();
                    case WriteAction.Delete() -> 0;
                    case WriteAction.Update update -> weight(update);
                };
    }

    private static int weight(WriteAction.Update update) {
        Source upsert = update.upsert();
        return (upsert == null ? 0 : upsert.size())
                + switch (update.edit()) {
                    case Edit.Merge merge -> merge.partial().size();
                    case Edit.Run run ->
                        run.script().source().length() + run.script().params().size();
                };
    }
}
