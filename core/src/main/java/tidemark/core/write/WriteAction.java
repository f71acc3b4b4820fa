package tidemark.core.write;

import org.jspecify.annotations.Nullable;
import tidemark.core.json.Source;

/** What a write does to its document. */
public sealed interface WriteAction {

    /** Stores a whole document. */
    record Put(Source source) implements WriteAction {}

    record Delete() implements WriteAction {}

    /**
     * Changes the stored document inside the state machine, so that the update cannot race with another write.
     *
     * @param upsert the document to create when there is none; {@code doc_as_upsert} passes the partial one again
     * @param returnSource whether the outcome carries the resulting document
     */
    record Update(Edit edit, @Nullable Source upsert, boolean returnSource) implements WriteAction {}

    /** How an update derives the new document from the old. */
    sealed interface Edit {
        record Merge(Source partial, boolean detectNoop) implements Edit {}

        /** Runs a script. With {@code onUpsert}, it also runs on the upsert document. */
        record Run(Script script, boolean onUpsert) implements Edit {}
    }
}
